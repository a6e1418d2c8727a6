/** Charts in which each request is a column: pale where it repeats what was sent, and solid where it is new. */
import { colour, type Key } from "../../ui/picture/Canvas";

export type Column = [repeated: number, fresh: number];

interface Props {
  columns: Column[];
  /** How many columns there is room for. */
  slots: number;
  width: number;
  floor: number;
  perToken: number;
  /** The colour of the solid part. */
  ink: string;
  /** The position of a column that the API refused. */
  refused?: number;
}

export function Columns({ columns, slots, width, floor, perToken, ink, refused }: Props) {
  const pitch = width / slots;
  return (
    <>
      {columns.map(([repeated, fresh], position) => {
        const place = { x: position * pitch, width: pitch * 0.78 };
        const top = floor - (repeated + fresh) * perToken;
        const isRefused = position === refused;
        return (
          <g key={position}>
            <rect {...place} y={top} height={floor - top} fill={colour(isRefused ? "error" : "repeated")} />
            {!isRefused && <rect {...place} y={top} height={fresh * perToken} fill={colour(ink)} />}
          </g>
        );
      })}
      <path d={`M0 ${floor}H${width}`} stroke={colour("edge")} />
    </>
  );
}

export const key = (name: string, fill: string): Key => [
  name,
  <rect key={fill} width={14} height={14} rx={2} fill={colour(fill)} />,
];

interface Props<T> {
  value: T;
  options: [value: T, label: string][];
  onChange(value: T): void;
}

export function Tabs<T extends string>({ value, options, onChange }: Props<T>) {
  return (
    <div class="tabs">
      {options.map(([option, label]) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {label}
        </button>
      ))}
    </div>
  );
}

import type { BudgetLine, PanelInputs, Panels, Repair, Settings, View } from "./protocol";

type About<Request, Answer> = { request: { settings: Settings; budget: number } & Request; answer: Answer };
type Text = { text: string };
export interface Operations {
  read: { request: object; answer: { budgetLine: BudgetLine | null } };
  rehearse: { request: object; answer: object };
  number: { request: Text; answer: { value: number } };
  view: About<{ window?: [number, number]; unchecked?: boolean }, View>;
  shortcut: About<PanelInputs, Panels["shortcut"]>;
  strategies: About<PanelInputs, Panels["strategies"]>;
  counts: About<PanelInputs, Panels["counts"]>;
  measure: About<
    { count?: number },
    { body: string; betas: string } | { measured: number; estimated: number } | { needed: number }
  >;
  message: About<{ index: number }, { text: string; cut: number }>;
  refusal: About<Text, { index: number | null; tokens: number | null; maximum: number | null }>;
  repair: About<object, Repair>;
  result: About<object, Text>;
  call: About<object, Text>;
  sizes: About<object, Text>;
}

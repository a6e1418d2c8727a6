/** Kept apart from the exercises themselves, so that links and menus can name them without loading them. */
export const exerciseIds = ["trim", "truncate"] as const;
export type ExerciseId = (typeof exerciseIds)[number];

/** The last line of a traceback says what went wrong. */
export const lastLine = (text: string): string => text.trim().split("\n").at(-1) ?? "";

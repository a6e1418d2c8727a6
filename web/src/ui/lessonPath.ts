/** The address of the lesson, or of one step alone, from the root of the site. */
export const lessonPath = (language: string, step?: string): string =>
  `${language === "en" ? "" : `${language}/`}learn/${step ? `${step}.html` : ""}`;

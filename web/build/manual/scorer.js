/** Sphinx's usual weights for search, but a matching heading, such as a finding's code, precedes its page. */
globalThis.Scorer = {
  title: 15,
  partialTitle: 7,
  term: 5,
  partialTerm: 2,
  score: ([, , anchor, , score]) => (anchor ? score + 1 : score),
};

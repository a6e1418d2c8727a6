/** Real token boundaries, from OpenAI's open tokenizers. Their tables come whole in the js-tiktoken package. */
import { Tiktoken } from "js-tiktoken/lite";
import cl100k_base from "js-tiktoken/ranks/cl100k_base";
import o200k_base from "js-tiktoken/ranks/o200k_base";
import { text } from "../files.js";

const TOKENIZERS = { o200k_base: new Tiktoken(o200k_base), cl100k_base: new Tiktoken(cl100k_base) };

/** A token can end inside a letter. It then joins the next, so that every piece can be shown. */
export function cut(sample, tokenizer = TOKENIZERS.o200k_base) {
  const tokens = tokenizer.encode(sample);
  const pieces = [];
  let start = 0;
  for (let end = 1; end <= tokens.length; end++) {
    const piece = tokenizer.decode(tokens.slice(start, end));
    if (piece.includes("\ufffd")) continue;
    pieces.push(piece);
    start = end;
  }
  return { pieces, count: tokens.length };
}

/** The props of the figure that compares the tokenizers with characters ÷ 4. */
export function comparison() {
  const samples = Object.entries(JSON.parse(text("content/learn/samples.json")));
  return {
    tokenizers: Object.keys(TOKENIZERS),
    samples: samples.map(([name, sample]) => ({
      name,
      guess: Math.round([...sample].length / 4),
      cuts: Object.values(TOKENIZERS).map((tokenizer) => cut(sample, tokenizer)),
    })),
  };
}

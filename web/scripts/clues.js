// A post's clues, as a list of { name, value }. The API has lists of values by name.

export const cluesOf = (post) =>
  Object.entries(post.clues ?? {}).flatMap(([name, values]) =>
    values.map((value) => ({ name, value })),
  );

/** From `name=value`, or null if it is not written so. */
export function typedClue(text) {
  const [, name, value] = text.match(/^\s*([^=]*?)\s*=\s*(.*?)\s*$/s) ?? [];
  return name && value ? { name: name.toLowerCase(), value } : null;
}

export const clueText = ({ name, value }) => `${name}=${value}`;

export const cluesWithout = (clues, others) =>
  clues.filter((clue) => !others.some((other) => clueText(other) === clueText(clue)));

export const cluesJoined = (clues, more) => [...clues, ...cluesWithout(more, clues)];

export const valuesOf = (clues, wanted) =>
  clues.filter(({ name }) => name === wanted).map(({ value }) => value);

/** The values of each name among `named`, as the API takes them. */
export const byName = (clues, named = clues) =>
  Object.fromEntries(named.map(({ name }) => [name, valuesOf(clues, name)]));

/** The clues that only one of the lists has. */
export const cluesApart = (one, other) => [
  ...cluesWithout(one, other),
  ...cluesWithout(other, one),
];

// The server's messages also serve programs and the command line. This words them for the page.

const READING_OPTIONS = {
  "--format": "Format",
  "--tag-separator": "Tag separator",
  "--column": "Columns",
  "--date-order": "Date order",
  "--encoding": "Encoding",
  "--folders-as-tags": "Take the names of folders as tags",
};
const NOT_FOR_THE_PAGE =
  /(^|[\s`])(--[a-z]|\/api\/|\/docs\b|\/collections\/|TAGREC_)|pip install|match pattern/;

/** The names of the reading options that a message advises. */
export const advisedOptions = (message) =>
  Object.entries(READING_OPTIONS)
    .filter(([flag]) => message.includes(` ${flag}`))
    .map(([, name]) => name);

/** A message without its sentences on flags and routes. It is empty if it had no others. */
export function forThePage(message) {
  const kept = message.split(/(?<=\.)\s+/).filter((sentence) => !NOT_FOR_THE_PAGE.test(sentence));
  const options = advisedOptions(message).map((name) => `“${name}”`);
  if (options.length) kept.push(`See ${options.join(" and ")} under Reading options.`);
  return kept.join(" ");
}

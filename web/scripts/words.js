// Numbers, dates and names as the page writes them.

export const number = (value) => value.toLocaleString("en");
export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const percent = (share) =>
  share < 0.005 && share > 0 ? "<1%" : `${Math.round(share * 100)}%`;
export const day = (time) => new Date(time).toLocaleDateString("en-GB", { dateStyle: "medium" });

export function shorten(text, length) {
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : text;
}

export const titleOf = (post) => shorten(post.title || post.url || post.text || "Untitled", 200);
export const sameTag = (one, other) => one.toLowerCase() === other.toLowerCase();
export const without = (tags, others) =>
  tags.filter((tag) => !others.some((other) => sameTag(tag, other)));

/** The URL if it is a web address, and so safe to follow. A bookmark can be `javascript:`. */
export function webAddress(url) {
  return /^https?:\/\//i.test(url ?? "") && URL.canParse(url) ? new URL(url) : null;
}

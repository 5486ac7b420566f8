// Each collection has a page of its own, so nothing that was asked of one can land in another.

const [, ROOT, named] = location.pathname.match(/^(.*?\/)(?:collections\/([^/]+)\/)?$/);

/** The collection that this page's address names, if it names one. */
export const addressed = named;

export const homePage = location.origin + ROOT;
export const pageOf = (name) => `${homePage}collections/${encodeURIComponent(name)}/`;

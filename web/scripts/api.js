// Calls to the API.

import { forThePage } from "./messages.js";
import { query } from "./route.js";
import { authorization } from "./token.js";

const UNREACHABLE = { detail: "tagrec does not answer. Check that its server is still running." };

class ApiError extends Error {
  constructor(status, { detail = "" }) {
    super(forThePage(detail) || "tagrec could not do that.");
    [this.status, this.detail] = [status, detail];
  }
}

/** The error for a reply. Whichever call finds that the token is wrong, the whole page hears. */
function refusal(status, problem) {
  if (status === 401) dispatchEvent(new Event("signedout"));
  return new ApiError(status, problem);
}

export async function request(method, path, body, headers = {}) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const response = await fetch(`api/${path}`, {
    method,
    headers: {
      ...authorization(),
      ...(isJson && { "Content-Type": "application/json" }),
      ...headers,
    },
    body: isJson ? JSON.stringify(body, wholeCharacters) : body,
  }).catch(() => {
    throw refusal(0, UNREACHABLE);
  });
  if (response.ok) return response;
  throw refusal(response.status, await response.json().catch(() => UNREACHABLE));
}

export async function send(method, path, body) {
  const response = await request(method, path, body);
  return response.status === 204 ? null : response.json();
}

export const get = (path, values) => send("GET", path + query(values));

/** Learns a file. `fetch` cannot tell how much of an upload has gone, so this uses XHR. */
export function importFile(file, options, { onSending, onLearning }) {
  return new Promise((resolve, reject) => {
    const call = new XMLHttpRequest();
    const lastLine = (text) => JSON.parse(text.trimEnd().split("\n").at(-1));
    call.open("POST", `api/imports${query({ name: file.name, ...options })}`);
    const headers = { ...authorization(), Accept: "application/x-ndjson" };
    for (const header of Object.entries(headers)) call.setRequestHeader(...header);
    call.upload.onprogress = (event) => onSending(event.loaded / event.total);
    call.onprogress = () => {
      const event =
        call.status === 200 && call.responseText.endsWith("\n") && lastLine(call.responseText);
      if (event.total) onLearning(event.done, event.total);
    };
    call.onerror = () => reject(refusal(0, UNREACHABLE));
    call.onload = () => {
      const isJson = call.getResponseHeader("Content-Type")?.includes("json");
      const last = isJson ? lastLine(call.responseText) : {};
      if (last.format) resolve(last);
      else
        reject(refusal(call.status, { detail: "The upload was cut short. Try again.", ...last }));
    };
    call.send(file);
  });
}

// Text cut inside an emoji ends in half a character, which JSON cannot hold.
const wholeCharacters = (_, value) => (typeof value === "string" ? value.toWellFormed() : value);

// Calls to the server. A refusal becomes an ApiError that carries the server's own words.

const OWNER_TOKEN = "sketchyscene.token";
export const UNREACHABLE = 0;

let token = "";

export class ApiError extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message.charAt(0).toUpperCase() + message.slice(1));
    this.status = status;
  }
}

/** @param {string} value */
export function useToken(value) {
  token = value;
}

/** Move the owner's token out of the address bar, where it would be copied along with a link. */
export function useOwnerToken() {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given) {
    localStorage.setItem(OWNER_TOKEN, given);
    history.replaceState(null, "", location.pathname);
  }
  useToken(localStorage.getItem(OWNER_TOKEN) ?? "");
  addEventListener("hashchange", () => location.hash.startsWith("#token=") && location.reload());
}

/** @param {string} method @param {string} path @param {object} [body] A FormData, or else it is sent as JSON. */
export async function request(method, path, body) {
  const headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
  const isJson = body !== undefined && !(body instanceof FormData);
  if (isJson) headers.set("Content-Type", "application/json");
  const response = await fetch(path, { method, headers, body: isJson ? JSON.stringify(body) : body }).catch(() => {
    throw new ApiError("the studio cannot be reached. Is it still running?", UNREACHABLE);
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ detail: `the server failed (${response.status})` }));
  throw new ApiError(problem.detail, response.status);
}

/** @param {string} method @param {string} path @param {object} [body] @returns {Promise<any>} */
export async function requestJson(method, path, body) {
  return (await request(method, path, body)).json();
}

/** A picture's address for an element, which cannot send the token by itself.
 * @param {string} method @param {string} path @param {object} [body] */
export async function requestPicture(method, path, body) {
  return URL.createObjectURL(await (await request(method, path, body)).blob());
}

/** @param {Record<string, string | Blob | Blob[]>} fields */
export function form(fields) {
  const data = new FormData();
  for (const [name, value] of Object.entries(fields)) {
    for (const one of [value].flat()) data.append(name, one);
  }
  return data;
}

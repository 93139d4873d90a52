// The token stays in this tab and travels only in a header, so it reaches no URL, history or log.

const TOKEN = "hoptrail-token";

export class Refusal extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export const hasToken = () => Boolean(sessionStorage.getItem(TOKEN));
export const setToken = (token) => sessionStorage.setItem(TOKEN, token.trim());

export function send(path, query, body) {
  const headers = hasToken() ? { Authorization: `Bearer ${sessionStorage.getItem(TOKEN)}` } : {};
  const url = query ? `${path}?${new URLSearchParams(query)}` : path;
  if (body === undefined) return fetch(url, { headers });
  return fetch(url, { method: "POST", headers: { ...headers, "Content-Type": "application/json" }, body });
}

async function read(sent) {
  const response = await sent.catch(() => Promise.reject(new Refusal(0, "")));
  if (response.ok) return response.json();
  const { detail } = await response.json().catch(() => ({ detail: `HTTP ${response.status}` }));
  throw new Refusal(response.status, detail);
}

export const get = (path, query) => read(send(path, query));
export const post = (path, body) => read(send(path, null, JSON.stringify(body)));

/** Tickets for requests of which only the latest may show its response. */
export function turns() {
  let latest = 0;
  return () => {
    const own = ++latest;
    return () => own === latest;
  };
}

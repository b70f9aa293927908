// What outlives a reload of this tab, and nothing longer.

/** The path holds the token, so another launch on the same port starts afresh. */
const prefix = location.pathname;

/** @type {<T>(name: string, otherwise: T) => T} */
export function recall(name, otherwise) {
  try {
    return JSON.parse(sessionStorage.getItem(prefix + name) ?? "null") ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** @type {(name: string, value: unknown) => void} */
export function keep(name, value) {
  try {
    sessionStorage.setItem(prefix + name, JSON.stringify(value));
  } catch {
    // Storage is blocked or full. The page still works, until it is reloaded.
  }
}

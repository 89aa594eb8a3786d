// @ts-check

/** The recorder does not know this tab. */
export class SignedOut extends Error {}

/**
 * @param {string} path
 * @param {string} secret
 */
async function callRecorder(path, secret, method = "GET") {
  const response = await fetch(`/ui/${path}`, { method, headers: { "x-blackbox-token": secret } });
  const answer = await response.json();
  if (response.ok) return answer;
  throw new (response.status === 401 ? SignedOut : Error)(answer.error);
}

/** Takes the ticket out of the address bar, and trades it for a pass that only this tab keeps. */
export async function signIn() {
  const ticket = location.hash.match(/^#ticket=(\w+)/)?.[1];
  if (!ticket) return;
  history.replaceState(null, "", location.pathname);
  sessionStorage.setItem("pass", (await callRecorder("passes", ticket, "POST")).pass);
}

/** @param {string} path */
export function readData(path) {
  return callRecorder(`data/${path}`, sessionStorage.getItem("pass") ?? "");
}

// The REST API. Every failure becomes a Problem, whose message says what to do.

const ROLES = ["read", "write", "admin"];
const POLL_MS = 1000;

export class Problem extends Error {
  constructor({ status = 0, type = "", detail, mend = "" }) {
    super(detail);
    this.status = status;
    this.type = type;
    this.cause = detail.slice(0, detail.length - mend.length).trim();
  }
}

const unreachable = () =>
  new Problem({ detail: "Exhibit cannot be reached. Check that it is running, and try again." });

function problemOf(status, text) {
  if (status === 401) {
    location.assign(`/sign-in?${new URLSearchParams({ next: location.pathname + location.search })}`);
  }
  try {
    return new Problem(JSON.parse(text));
  } catch {
    return new Problem({ status, detail: `The server replied with status ${status}. Try again.` });
  }
}

export async function send(method, path, body, signal) {
  const isJson = body !== undefined && !(body instanceof FormData);
  const headers = isJson ? { "Content-Type": "application/json" } : {};
  const options = { method, headers, signal, body: isJson ? JSON.stringify(body) : body };
  const response = await fetch(path, options).catch((error) => {
    throw signal?.aborted ? error : unreachable();
  });
  if (!response.ok) throw problemOf(response.status, await response.text());
  return response;
}

async function call(method, path, body) {
  const response = await send(method, path, body);
  return response.status === 204 ? null : response.json();
}

export const get = (path) => call("GET", path);
export const post = (path, body) => call("POST", path, body);
export const put = (path, body) => call("PUT", path, body);
export const patch = (path, body) => call("PATCH", path, body);
export const remove = (path) => call("DELETE", path);

export const may = (role) => ROLES.indexOf(document.body.dataset.role) >= ROLES.indexOf(role);
export const isOpen = (job) => ["queued", "processing"].includes(job?.status);

const remembered = new Map();

/** For what does not change while a screen is open. A failure is not remembered. */
export function getOnce(path) {
  if (!remembered.has(path)) {
    const reply = get(path);
    remembered.set(path, reply);
    reply.catch(() => remembered.delete(path));
  }
  return remembered.get(path);
}

export async function allDocuments() {
  const documents = new Map();
  for (let offset = 0; offset !== null; ) {
    const page = await get(`/v1/documents?limit=1000&offset=${offset}`);
    for (const each of page.items) documents.set(each.id, each);
    offset = page.next_offset;
  }
  return [...documents.values()];
}

/** Yields [name, data] for each server-sent event. */
export async function* events(path, body, signal) {
  const response = await send("POST", path, body, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (let read; !(read = await reader.read()).done; ) {
    const blocks = (pending + read.value).split("\n\n");
    pending = blocks.pop();
    for (const block of blocks) {
      const [, name, data] = block.match(/^event: (\w+)\ndata: (.*)$/s) ?? [];
      if (name === "error") throw new Problem(JSON.parse(data));
      if (name) yield [name, JSON.parse(data)];
    }
  }
}

/** fetch() cannot tell how far an upload has got. */
export function upload(path, form, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onerror = () => reject(unreachable());
    request.onload = () =>
      request.status < 300
        ? resolve({ isNew: request.status === 202, item: JSON.parse(request.responseText) })
        : reject(problemOf(request.status, request.responseText));
    request.open("POST", path);
    request.send(form);
  });
}

/** Repeats `step` for as long as it gives true. It rides out a restart of the server. */
export async function poll(step, onOutage = () => {}) {
  for (let goOn = true; goOn; ) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    try {
      goOn = await step();
    } catch (error) {
      if (![0, 429, 502, 503, 504].includes(error.status)) throw error;
      onOutage(error);
    }
  }
}

// Elements and requests. Users' text only ever becomes text nodes.

const SVG = new Set(["svg", "g", "path", "polygon", "polyline", "rect", "text", "line", "title"]);

export const $ = (id) => document.getElementById(id);

export function el(tag, attributes = {}, ...children) {
  const node = SVG.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

export const plural = (n, word, many = `${word}s`) => `${n.toLocaleString("en")} ${n === 1 ? word : many}`;

let hiding;
export function toast(message, bad = false) {
  Object.assign($("toast"), { textContent: message, className: bad ? "shown bad" : "shown" });
  clearTimeout(hiding);
  hiding = setTimeout(() => ($("toast").className = ""), bad ? 8000 : 2500);
}

if (location.hash.startsWith("#token=")) {
  sessionStorage.token = decodeURIComponent(location.hash.slice("#token=".length));
  history.replaceState(null, "", location.pathname);
}

export async function request(method, path, query = {}, body) {
  const headers = sessionStorage.token ? { Authorization: `Bearer ${sessionStorage.token}` } : {};
  if (body && !(body instanceof Blob)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await fetch(`review/${path}?${new URLSearchParams(query)}`, { method, headers, body })
    .catch(() => { throw new Error("The server does not answer. Your earlier answers are saved."); });
  if (response.status === 401) throw new Error("Add #token=YOUR_TOKEN to this page's address, and reload.");
  if (!response.ok) throw new Error((await response.json().catch(() => ({}))).detail ?? response.statusText);
  return response;
}

export const json = async (...given) => (await request(...given)).json();

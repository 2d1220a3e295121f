// What the reader has chosen is kept in the address, as #section?key=value, so that Back, Forward,
// a reload and a shared link all show it. The address is untrusted: a view falls back to its
// default for a value that it does not know.

import { element } from "./elements.js";

const watchers = [];

function readAddress() {
  const [section, ...query] = location.hash.slice(1).split("?");
  return { section, choices: new URLSearchParams(query.join("?")) };
}

// An empty or null value takes its key out.
function addressWith(section, change) {
  const { choices } = readAddress();
  for (const [key, value] of Object.entries(change)) {
    choices.delete(key);
    if (value) {
      choices.set(key, value);
    }
  }
  return `#${section}?${choices}`.replace(/\?$/, "");
}

function refreshWatchers() {
  const { choices } = readAddress();
  for (const watcher of watchers) {
    const values = watcher.keys.map((key) => choices.get(key));
    if (JSON.stringify(values) !== watcher.drawn) {
      watcher.drawn = JSON.stringify(values);
      watcher.draw(...values);
    }
  }
}

// Calls `draw` with the keys' values, which may be null: now, and whenever one changes.
export function watch(keys, draw) {
  watchers.push({ keys, draw });
  refreshWatchers();
}

// A step that Back undoes.
export function navigate(section, change) {
  const address = addressWith(section, change);
  if (address !== location.hash) {
    history.pushState("visited", "", address);
  }
  refreshWatchers();
}

// A change too small for a step of its own.
export function amend(section, change) {
  history.replaceState("visited", "", addressWith(section, change));
  refreshWatchers();
}

// A list of numbers is written 1.2.3.
export function numbersIn(value) {
  return (value?.match(/\d+/g) ?? []).map(Number);
}

function revealSection() {
  const { section } = readAddress();
  const node = [...document.querySelectorAll("section")].find(({ id }) => id === section);
  node?.scrollIntoView();
  node?.querySelector("h2").focus({ preventScroll: true });
}

export function link(section, change, ...children) {
  const node = element("a", { href: addressWith(section, change) }, children);
  node.addEventListener("click", (event) => {
    node.href = addressWith(section, change);
    if (!(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      navigate(section, change);
      revealSection();
    }
  });
  return node;
}

// Call it once the page is drawn. The browser itself scrolls to where a visited address was left.
export function followAddress() {
  const arrive = () => {
    refreshWatchers();
    if (history.state === null) {
      history.replaceState("visited", "");
      revealSection();
    }
  };
  addEventListener("popstate", arrive);
  arrive();
}

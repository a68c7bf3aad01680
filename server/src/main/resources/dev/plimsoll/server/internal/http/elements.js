'use strict';

/** Makes an element. Children are nodes or text, so nothing from a cluster is ever markup. */
function el(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

function styled(element, styles) {
  Object.entries(styles).forEach(([name, value]) => element.style.setProperty(name, value));
  return element;
}

const byId = (id) => document.getElementById(id);
const count = (number) => number.toLocaleString('en');
const percent = (share) => `${Math.round(100 * share)}%`;

function bytes(amount) {
  const power = Math.min(6, Math.max(0, Math.floor(Math.log2(amount) / 10)));
  return power ? `${(amount / 1024 ** power).toFixed(1)} ${'KMGTPE'[power - 1]}iB` : `${Math.round(amount)} B`;
}

/** Draws parts, each a class name and a share of the whole width. */
function bar(...parts) {
  return el('div', {className: 'bar'},
      parts.map(([className, share]) => styled(el('div', {className}), {width: `${100 * Math.min(1, share)}%`})));
}

function table(head, rows) {
  return el('table', {},
      el('thead', {}, el('tr', {}, head.map((title) => title.nodeName ? title : el('th', {}, title)))),
      el('tbody', {}, rows.map((cells) => el('tr', {}, cells.map((cell) => el('td', {}, cell))))));
}

async function api(route, parameters = {}) {
  // Not a relative URL, which fetch refuses if the page's own has a password in it.
  const url = new URL(`api/v1/${route}?${new URLSearchParams(parameters)}`, location.origin + location.pathname);
  const answer = await (await fetch(url)).json();
  if (answer.error) throw new Error(answer.error.message);
  return answer;
}

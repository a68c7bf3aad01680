// @ts-nocheck
// Makes elements. Text from a cluster passes through here, and so is never markup.

const {h, isValidElement} = preact;

export const {createContext, render} = preact;
export const {useContext, useEffect, useErrorBoundary, useLayoutEffect, useRef, useState} = preactHooks;

/** Spells out the characters that cannot be seen, or that would reorder the text round them. */
export function printable(text) {
  return text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (character) => {
    const code = character.codePointAt(0);
    return code < 0x80 ? `\\x${code.toString(16).padStart(2, '0')}` : `\\u${code.toString(16).padStart(4, '0')}`;
  });
}

function spelled(child) {
  if (Array.isArray(child)) return child.map(spelled);
  return typeof child === 'string' ? printable(child) : child;
}

const isProperties = (value) => value?.constructor === Object && !isValidElement(value);

/**
 * Returns a function that takes properties, which may be left out, and then children.
 * @template {any[]} Given
 * @param {(...given: Given) => unknown} type
 * @returns {(...given: Given | unknown[]) => unknown}
 */
export function component(type) {
  return (...given) => {
    const properties = isProperties(given[0]) ? given.shift() : {};
    return h(type, properties, ...given.map(spelled));
  };
}

/**
 * Has such a function for every tag: `const {p, b} = tags`.
 * @type {Record<keyof HTMLElementTagNameMap | keyof SVGElementTagNameMap, (...given: unknown[]) => unknown>}
 */
export const tags = new Proxy({}, {get: (_, tag) => component(tag)});

export const fragment = component(preact.Fragment);

export const faint = (...children) => tags.span({class: 'faint'}, ...children);

/** A smaller line under a figure or a name. */
export const detail = (...children) => tags.div({class: 'detail'}, ...children);

/** Lets a long name wrap after a dot or a slash, and so not within a word. */
export const breakable = (name) => name.split(/(?<=[./])/).flatMap((part, index) => index ? [tags.wbr(), part] : part);

/** A word that stands out. Its tone is `error`, `warning`, `good` or `plain`. */
export const badge = (tone, text) => tags.span({class: `badge ${tone}`}, text);

/** A list of terms, each with its value. One without a value is left out. */
export function facts(values) {
  const {dl, div, dt, dd} = tags;
  return dl(Object.entries(values)
      .filter(([, value]) => value || value === 0)
      .map(([term, value]) => div({key: term}, dt(term), dd(value))));
}

// What a plugin's scripts import as 'plimsoll'.
import {tags as anyTags} from './html.js';

export {change} from './address.js';
export {Age} from './age.js';
export {Source, useAnswer, useServes} from './answer.js';
export * from './command.js';
export {choice, toggle, toolbar} from './controls.js';
export * from './format.js';
export {badge, component, detail, facts, faint, fragment, useContext, useState} from './html.js';
export * from './links.js';
export * from './list.js';
export * from './meter.js';
export {Panel} from './panel.js';
export * from './reasons.js';
export {treemap} from './treemap.js';

/** @typedef {import('./extensions.js').Extension} Extension */

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => unknown} cell
 * @property {string} [sort] The field that the server sorts by.
 * @property {boolean} [isAmount]
 */

/** A function for every tag. It takes properties, which may be left out, and then children. */
export const tags = /** @type {Record<keyof HTMLElementTagNameMap, (...given: unknown[]) => unknown>} */ (anyTags);

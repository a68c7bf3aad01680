// What a plugin's scripts import as 'plimsoll'.

export {change, hrefOf} from './address.js';
export {Age} from './age.js';
export {Source, useAnswer, useServes} from './answer.js';
export * from './command.js';
export {choice, field, toggle, toolbar} from './controls.js';
export * from './format.js';
export {badge, breakable, component, detail, facts, faint, fragment, printable, tags, useContext, useState} from './html.js';
export * from './links.js';
export * from './list.js';
export * from './meter.js';
export {Panel, isPartial} from './panel.js';
export {shortened} from './short-names.js';
export {Treemap} from './treemap.js';
export * from './verdicts.js';

/** @typedef {import('./extensions.js').Extension} Extension */
/** @typedef {import('./extensions.js').Address} Address */
/** @typedef {{apiVersion: string, kind: string, namespace: string | null, name: string}} Reference */

/**
 * @template Row
 * @typedef {{rows: Row[], total: number, weight: number}} Page
 */

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => unknown} cell
 * @property {string} [sort] The field that the server sorts by.
 * @property {boolean} [isAmount]
 * @property {boolean} [isMinor] Whether a narrow window does without it.
 */

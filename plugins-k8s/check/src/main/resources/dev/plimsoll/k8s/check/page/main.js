// What is wrong with the cluster, worst first.

import {
  Command, ListPanel, Source, change, choice, component, counted, detail, finding, isPartial, keyOfObject, link, listed, objectWithKind,
  reason, reasonsIn, tags, useContext, verdict,
} from 'plimsoll';

const {details, p, summary} = tags;

/** @typedef {import('plimsoll').Reason & {severity: 'error' | 'warning', object: import('plimsoll').Reference}} Found */
/** @typedef {Found & {pods: number | null, command: string | null, consequences: Found[]}} Cause */
/** @typedef {{found: {errors: number, warnings: number}, checked: Record<string, number>, silenced: number, skipped: [], skippedCount?: number, behind: []}} Outcome */

const MOST_NAMED = 3;

/** A command of Plimsoll's own has a view that shows the same. */
const More = component((/** @type {{command: string, isBrief: boolean}} */ {command, isBrief}) => {
  /** @type {[string, {title: string, reports?: string[]}][]} */
  const views = [...useContext(Source).views];
  const showing = (/** @type {number} */ words) => views.find(([, {reports}]) => reports?.includes(command.split(' ').slice(1, 1 + words).join(' ')));
  const same = command.startsWith('plimsoll ') && (showing(2) ?? showing(1));
  return same ? detail(link({view: same[0]}, `More under ${same[1].title}`)) : !isBrief && Command({text: command});
});

/** @param {Found} found */
const subjectOf = ({object}) => object.apiVersion.startsWith('plimsoll.dev/') ? object.name : objectWithKind(object);

/**
 * @param {Cause} cause
 * @param {boolean} isBrief
 */
function item(cause, isBrief) {
  const {severity, pods, command, consequences} = cause;
  const more = consequences.length - MOST_NAMED;
  return finding({tone: severity, subject: subjectOf(cause), reach: pods ? counted(pods, 'pod') : null},
      reason(cause),
      consequences.length > 0 && p({class: 'faint'}, 'It causes ',
          consequences.slice(0, MOST_NAMED).map((one, index) => [index > 0 && ', ', `${one.code} in `, subjectOf(one)]), more > 0 ? ` and ${more} more.` : '.'),
      command && More({command, isBrief}));
}

/** @param {Outcome} outcome */
function lead(outcome) {
  const {found: {errors, warnings}, checked} = outcome;
  const looked = Object.entries(checked).map(([nouns, number]) =>
    counted(number, nouns.slice(0, -1).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replace('vpa', 'VPA')));
  const isSure = !isPartial(outcome) && looked.length > 0;
  return verdict(errors ? 'error' : warnings ? 'warning' : isSure ? 'good' : 'plain',
      listed([errors && counted(errors, 'error'), warnings && counted(warnings, 'warning')]) || (isSure ? 'No problems' : 'No problems in what could be read'),
      `Checked ${listed(looked) || 'nothing'}.`);
}

/** @param {Outcome} outcome */
function coverage(outcome) {
  const {silenced, skipped, skippedCount = skipped.length} = outcome;
  return [
    silenced > 0 && p({class: 'faint'}, `Annotations silence ${counted(silenced, 'finding')}.`),
    skippedCount > 0 && details(summary({class: 'faint'}, `${counted(skippedCount, 'check')} skipped`), reasonsIn(outcome, 'skipped'))];
}

const FINDINGS = {
  title: 'What is wrong?', noun: 'finding', route: 'page/reports/check', empty: '', lead, below: coverage,
  paging: {list: 'findings', with: ['found', 'checked', 'silenced', 'skipped']},
  keyOf: (/** @type {Cause} */ {object, code}) => `${keyOfObject(object)} ${code}`,
};

/** @param {{address: import('plimsoll').Address}} given */
const CheckView = ({address: {show = ''}}) => ListPanel({
  ...FINDINGS, paging: {...FINDINGS.paging, where: show ? `severity=${show}` : null}, item: (/** @type {Cause} */ cause) => item(cause, false),
  controls: choice('Show', {'': 'All', 'error': 'Errors', 'warning': 'Warnings'}, show, (/** @type {string} */ chosen) => change({show: chosen || null, at: null})),
});

/** @type {import('plimsoll').Extension} */
export default {
  rank: 5,
  views: {check: {title: 'Check', draw: CheckView, reports: ['check']}},
  panels: {overviewBeside: () => ListPanel({...FINDINGS, id: 'check', limit: 5, unfiltered: true, item: (/** @type {Cause} */ cause) => item(cause, true)})},
};

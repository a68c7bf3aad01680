// Where pods could go: those that are pending, and those that a drain would move.

import {
  Command, ListPanel, aimedKubectl, amount, badge, capitalised, component, count, counted, figures, finding, fix, fullName, isPartial, link, listed,
  nodeLink, objectWithKind, podLink, quoted, reason, tags, verdict,
} from 'plimsoll';
import {ScenarioForm, chosenIn, parametersOf, sameIn} from './scenario.js';

const {details, div, p, section, summary} = tags;

/** @typedef {import('plimsoll').Reference} Reference */
/** @typedef {{reasons: import('plimsoll').Reason[], nearestMiss: string | null, smallestChange: string[]}} Obstacles */
/** @typedef {Obstacles & {severity: 'error' | 'warning' | 'none', certain: boolean, podCount: number, workloadCount: number, firstWorkloads: Reference[]}} Cause */
/** @typedef {Obstacles & Reference & {fits: boolean | null, from: string | null, node: string | null}} Pod */
/** @typedef {{severity: string, fit: number, doNotFit: number, unknown: number, bare: number, blocked: number | null}} Tally */
/** @typedef {{pool: string | null, resource: string, unit: string, amount: number}} Shortfall */
/** @typedef {{tally: Tally, shortfall: Shortfall[], aim: object, behind: []}} Outcome */

const MOST_REASONS = 2;

/**
 * The fix comes first, since it has been tried. Of many reasons, those that exclude the most nodes lie open.
 * @param {Obstacles} obstacles
 */
function why({reasons, nearestMiss, smallestChange}) {
  const hasFix = smallestChange.length > 0;
  const shown = reasons.map((one) => reason(hasFix ? {...one, fix: null} : one));
  const open = shown.length > MOST_REASONS + 1 ? MOST_REASONS : shown.length;
  return [
    hasFix && fix([smallestChange.join(' '), nearestMiss && [' Then it fits on ', nodeLink(nearestMiss), '.']]),
    shown.slice(0, open),
    shown.length > open && details(summary({class: 'faint'}, `${shown.length - open} more reasons`), shown.slice(open)),
    !hasFix && nearestMiss && div({class: 'reason faint'}, 'The nearest miss is ', nodeLink(nearestMiss), '.')];
}

/** @param {Cause} cause */
function item(cause) {
  const {severity, certain, podCount, workloadCount, firstWorkloads} = cause;
  const word = podCount ? (certain ? 'no node' : 'may not fit') : !certain ? 'possibly' : severity === 'none' ? 'note' : severity;
  const more = workloadCount - firstWorkloads.length;
  const subject = [firstWorkloads.map((one, index) => [index > 0 && ', ', objectWithKind(one)]), more > 0 && ` and ${count(more)} more`];
  return finding({tone: severity === 'none' ? 'plain' : severity, word, subject, reach: podCount > 0 && counted(podCount, 'pod')}, why(cause));
}

/** @param {Pod} pod */
function fate({fits, node}) {
  if (fits === null) return badge('warning', 'not known');
  return fits ? [badge('good', 'fits'), node && [' on ', nodeLink(node)]] : badge('error', 'does not fit');
}

/** @type {(hasOrigin: boolean) => (import('plimsoll').Column<Pod> | false)[]} */
const podColumns = (hasOrigin) => [
  {title: 'Pod', sort: 'name', cell: podLink},
  hasOrigin && {title: 'From', sort: 'from', isMinor: true, cell: ({from}) => from && nodeLink(from)},
  {title: 'Room', sort: 'fits', cell: fate},
  {title: 'Obstacles', isMinor: true, cell: ({reasons}) => [...new Set(reasons.map((one) => one.code))].join(', ')},
];

const CAUSES = {noun: 'cause', item, empty: '', unfiltered: true, paging: {list: 'causes', with: ['tally', 'shortfall']}};
const PODS = {id: 'pods', noun: 'pod', sort: 'fits', limit: 10, isOptional: true, keyOf: fullName, paging: {list: 'pods'}};
const PENDING = 'page/reports/capacity/pending';

/** @param {Outcome} outcome */
const lacking = ({shortfall}) => shortfall.length > 0 && `In all, that is ${listed(shortfall.map(({pool, resource, unit, amount: some}) =>
  `${amount(some, unit)} ${resource === 'cpu' ? 'cores' : `of ${resource}`} short${pool ? ` in pool ${pool}` : ''}`))}. `;

/** @param {Outcome} outcome */
function pendingVerdict(outcome) {
  const {fit, doNotFit, unknown} = outcome.tally;
  if (fit + doNotFit + unknown === 0) return isPartial(outcome) ? null : verdict('good', 'No pod is waiting for a node.');
  const fates = listed([doNotFit && `${counted(doNotFit, 'pod')} cannot be placed`, unknown && `${counted(unknown, 'pod')} may not fit`, fit && `${counted(fit, 'pod')} would fit now`]);
  return verdict(doNotFit ? 'error' : unknown ? 'warning' : 'plain', `${fates}.`,
      lacking(outcome), doNotFit > 0 && link({view: 'plan'}, 'Which nodes would have to be added?'));
}

export const PendingView = component(() => [
  ListPanel({...CAUSES, title: 'Why are pods pending?', route: PENDING, lead: pendingVerdict}),
  ListPanel({...PODS, title: 'Each pod', route: PENDING, columns: () => podColumns(false)})]);

/** @param {{namespace?: string, name: string}} pod */
export const pendingPanel = ({namespace, name}) => ListPanel({
  id: 'pending', title: 'Why has it no node?', noun: 'pod', empty: 'It is not waiting for one.',
  route: PENDING, paging: {list: 'pods', where: [`namespace=${namespace}`, `name=${name}`]},
  item: (/** @type {Pod} */ pod) => [p(fate(pod)), why(pod)],
});

/** @type {(label: string, value: number | null, tone: import('plimsoll').Tone) => import('plimsoll').Figure} */
const tally = (label, value, tone) => ({label, value: value === null ? '?' : count(value), tone: value === 0 ? 'plain' : tone});

/**
 * @param {Outcome} outcome
 * @param {import('plimsoll').Address} address
 */
function drainVerdict(outcome, address) {
  const {severity, fit, doNotFit, unknown, bare, blocked} = outcome.tally;
  const hasNodes = chosenIn(address).length > 0;
  const drains = hasNodes && !('lose' in address);
  const sure = listed([
    blocked && `a budget blocks ${counted(blocked, 'pod')}`, doNotFit && `${counted(doNotFit, 'pod')} would get no node`,
    bare && `${counted(bare, 'bare pod')} would not come back`]);
  const open = listed([unknown && `${counted(unknown, 'pod')} may not fit`, drains && blocked === null && 'the budgets are not known', isPartial(outcome) && 'not all could be read']);
  const isBad = Boolean(sure) || severity === 'error';
  const isClear = !isBad && !open && severity === 'none';
  return [
    verdict(isBad ? 'error' : isClear ? 'good' : 'warning',
        isBad ? `Not safe${sure && `: ${sure}`}.` : isClear ? `Safe: ${fit ? `${counted(fit, 'pod')} would move, and all fit` : 'no pod is left without a node'}.` :
          `Not certain${open && `: ${open}`}.`,
        isBad && open && `${capitalised(open)}. `, lacking(outcome), sameIn('plan', address, 'See the plan for this change')),
    hasNodes && figures([
      tally('Pods that fit', fit, 'plain'), tally('Do not fit', doNotFit, 'error'), tally('May not fit', unknown, 'warning'),
      drains && tally('Blocked by a budget', blocked, 'error'), tally('Bare pods', bare, 'error')])];
}

/**
 * All are cordoned first, so that no pod moves twice.
 * @param {object} aim
 * @param {string[]} chosen
 */
function drainCommand(aim, chosen) {
  const targets = chosen.map((one) => /[=!(]/.test(one) ? `-l ${quoted(one)}` : `-- ${one.split(',').map(quoted).join(' ')}`);
  const each = (/** @type {string} */ verb) => targets.map((target) => `${aimedKubectl(aim)} ${verb} ${target}`);
  return [p({class: 'faint'}, 'This is a prediction, and changes nothing. To drain:'),
    Command({lines: [...targets.length > 1 ? each('cordon') : [], ...each('drain --ignore-daemonsets')]})];
}

export const DrainView = component((/** @type {{address: import('plimsoll').Address}} */ {address}) => {
  const chosen = chosenIn(address);
  const asked = {route: 'page/reports/capacity', parameters: parametersOf(address)};
  return [
    ScenarioForm({address}),
    chosen.length === 0 && !('withVpa' in address) ?
      section({'aria-label': 'What would happen?'}, verdict('plain', 'Choose a zone, a pool or some nodes.',
          'You will see where their pods would go, and what would block that. Nothing is changed. ', link({view: 'plan'}, 'Or let the plan choose the nodes'))) : [
        ListPanel({
          ...CAUSES, ...asked, id: 'causes', limit: 10, title: 'What would happen?', lead: (/** @type {Outcome} */ outcome) => drainVerdict(outcome, address),
          below: (/** @type {Outcome} */ {aim}) => chosen.length > 0 && !('lose' in address) && drainCommand(aim, chosen),
        }),
        ListPanel({...PODS, ...asked, title: 'Where would each pod go?', columns: () => podColumns(true)})]];
});

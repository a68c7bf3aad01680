// What each workload would save, or need, with its VPA's proposal.

import {ListPanel, amount, component, count, counted, detail, faint, figures, keyOfObject, link, objectWithKind, tags, titleOf} from 'plimsoll';

const {b, p} = tags;

/** @typedef {{unit: string, requests: number, proposed: number, saved: number}} Amounts */
/** @typedef {{workload: import('plimsoll').Reference, container: string, replicas: number, resources: Record<string, Amounts>}} Row */
/** @typedef {{cpu: number, memory: number}} Sums */

/** @param {Amounts} amounts */
function change({unit, requests, proposed, saved}) {
  const total = saved ? b({class: saved > 0 ? 'good' : 'warning'}, `${saved > 0 ? 'saves' : 'needs'} ${amount(Math.abs(saved), unit)}`) : faint('the same');
  return [total, detail(`${amount(requests, unit)} → ${amount(proposed, unit)}`)];
}

/** @type {import('plimsoll').Column<Row>[]} */
const COLUMNS = [
  {title: 'Workload', sort: 'workload,name', cell: (row) => [objectWithKind(row.workload), detail(`container ${row.container}`)]},
  {title: 'Pods', sort: 'replicas', isAmount: true, isMinor: true, cell: (row) => count(row.replicas)},
  ...['cpu', 'memory'].map((resource) => ({
    title: `${titleOf(resource)}, in all and for each pod`, sort: `resources,${resource},saved`, isAmount: true,
    cell: (/** @type {Row} */ row) => change(row.resources[resource]),
  })),
];

/** @type {(sums: Sums, verb: string, tone: import('plimsoll').Tone) => import('plimsoll').Figure[]} */
const both = ({cpu, memory}, verb, tone) => [
  {label: `CPU ${verb}`, value: amount(cpu, 'nanocores'), unit: 'cores', tone: cpu ? tone : 'plain'},
  {label: `Memory ${verb}`, value: amount(memory, 'bytes'), tone: memory ? tone : 'plain'}];

/** @param {{saved: Sums, needed: Sums, page: {total: number}}} data */
function lead({saved, needed, page}) {
  return page.total > 0 && [
    figures([...both(saved, 'saved where pods shrink', 'good'), ...both(needed, 'needed where they grow', 'warning')]),
    p(link({view: 'plan', withVpa: true}, 'How many nodes would that free?'))];
}

export const SavingsView = component(() => ListPanel({
  title: 'What would the VPAs’ proposals save?', noun: 'container', empty: 'No VPA proposes anything.', lead,
  route: 'page/reports/vpa/savings', paging: {list: 'containers', with: ['saved', 'needed', 'withoutRecommendation']},
  columns: () => COLUMNS, keyOf: (/** @type {Row} */ row) => `${keyOfObject(row.workload)} ${row.container}`,
  below: (/** @type {{withoutRecommendation: [], withoutRecommendationCount?: number}} */ {withoutRecommendation: some, withoutRecommendationCount: all = some.length}) =>
    all > 0 && p({class: 'faint'}, `This leaves out ${counted(all, 'workload')} whose VPA has no recommendation. `, link({view: 'autoscalers'}, 'The audit says why'), '.'),
}));

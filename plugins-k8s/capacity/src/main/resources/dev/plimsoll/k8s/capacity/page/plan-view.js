// Which nodes can go or must be added, and what to change first.

import {
  Command, Figures, ListPanel, Script, bar, change, choice, component, count, counted, field, figure, finding, isPartial, listed, nodeLink,
  objectWithKind, reason, tags, useAnswer, useState, verdict,
} from 'plimsoll';
import {ScenarioForm, chosenIn, parametersOf, sameIn} from './scenario.js';

const {b, bdi, div, p} = tags;

/** @typedef {import('plimsoll').Reason} Reason */
/** @typedef {import('plimsoll').Reference} Reference */
/** @typedef {{name: string | null, nodes: number, nodesAfter: number, lowerBound: number}} Pool */
/** @typedef {{like: string, count: number, pool: string | null, zone: string | null}} Addition */
/**
 * @typedef {{page: import('plimsoll').Page<Pool>, add: Addition[], remove: string[], removeCount?: number, commands: string[],
 *     commandsCount?: number, unhelped: [], unhelpedCount?: number, cutShort: boolean, behind: []}} Plan
 */

const ROUTE = 'page/reports/plan';
const PAGING = {list: 'pools', weigh: 'nodes', whole: 'add', with: ['remove', 'commands', 'unhelped', 'cutShort']};
/** On a larger cluster a plan takes long, so the overview waits to be asked for one. */
const MOST_NODES_UNASKED = 300;
const MOST_NAMED = 5;

/** @param {Plan} plan */
const countsOf = ({add, remove, removeCount = remove.length}) => [add.reduce((sum, some) => sum + some.count, 0), removeCount];

export const PlanFigure = component((/** @type {{nodes: number}} */ {nodes}) => {
  const head = {label: 'Nodes that could go', address: {view: 'plan'}};
  return nodes > MOST_NODES_UNASKED ? figure({...head, value: '?', note: 'Open this to work out a plan.'}) : Planned({head});
});

const Planned = component((/** @type {{head: {label: string}}} */ {head}) => Figures({
  label: head.label, answer: useAnswer(ROUTE, {}, {...PAGING, limit: 0}),
  draw(plan) {
    const [adding, removing] = countsOf(plan);
    return [{
      ...head, value: count(removing), unit: `of ${count(plan.page.weight)}`, tone: removing ? 'good' : 'plain',
      note: adding ? b({class: 'warning'}, `${counted(adding, 'node')} must be added`) : 'See the plan',
    }];
  },
}));

/** @param {string[]} names */
const someNodes = (names, total = names.length) =>
  [names.slice(0, MOST_NAMED).map((name, index) => [index > 0 && ', ', nodeLink(name)]), total > MOST_NAMED && ` and ${count(total - MOST_NAMED)} more`];

/**
 * @param {Plan} plan
 * @param {import('plimsoll').Address} address
 */
function lead(plan, address) {
  const [adding, removing] = countsOf(plan);
  const unhelped = plan.unhelpedCount ?? plan.unhelped.length;
  const more = chosenIn(address).length > 0 ? 'other ' : '';
  return verdict(adding || unhelped ? 'warning' : removing && !isPartial(plan) ? 'good' : 'plain',
      (adding ? `${counted(adding, 'node')} must be added. ` : '') +
        (!removing ? `No ${more}node can go.` : more ? `${counted(removing, 'other node')} can go.` : `${count(removing)} of ${counted(plan.page.weight, 'node')} can go.`),
      removing > 0 && ['The plan takes out ', someNodes(plan.remove, removing), '. '],
      unhelped > 0 && `No added node would mend ${counted(unhelped, 'workload')}. `,
      plan.cutShort && 'The search was cut short. This plan holds, but a better one may exist. ',
      Boolean(more) && sameIn('drain', address, 'See what the change alone would do'));
}

/** @type {import('plimsoll').Column<Pool>[]} */
const POOL_COLUMNS = [
  {title: 'Pool', sort: 'name', cell: ({name}) => bdi(name ?? '(no pool)')},
  {title: 'Nodes', sort: 'nodes', cell({nodes, nodesAfter: after}) {
    const most = Math.max(nodes, after);
    return div({class: 'meter'}, after === nodes ? `${count(nodes)}, as now` : b(`${count(nodes)} → ${count(after)}`),
        bar([['plain', Math.min(nodes, after) / most], [after < nodes ? 'good' : 'warning', Math.abs(after - nodes) / most]]));
  }},
  {title: 'Fewest that could hold its requests', sort: 'lowerBound', isAmount: true, isMinor: true, cell: (pool) => count(pool.lowerBound)},
];

/** @type {(plan: Plan, withVpa: boolean) => string} */
const conditionsOf = ({add}, withVpa) => listed([add.length > 0 && 'the new nodes have joined', withVpa && 'the proposals are adopted']);

/**
 * A script is run far from the page, so it says itself what it depends on.
 * @param {Plan} plan
 * @param {boolean} withVpa
 */
function scriptOf(plan, withVpa) {
  const conditions = conditionsOf(plan, withVpa);
  return ['#!/bin/sh', plan.behind.length > 0 && '# Incomplete: not all of the cluster could be read, or it was not current.',
    conditions && `# Run this only once ${conditions}.`, 'set -e', ...plan.commands].filter(Boolean).join('\n') + '\n';
}

/**
 * A list of commands that was cut would leave nodes cordoned, so a long one is a script.
 * @param {Plan} plan
 * @param {{withVpa: boolean}} parameters
 */
function steps(plan, parameters) {
  const {add, commands, commandsCount} = plan;
  const conditions = conditionsOf(plan, parameters.withVpa);
  const textOf = (/** @type {Plan} */ whole) => scriptOf(whole, parameters.withVpa);
  return [
    add.map(({like, count: number, pool, zone}) =>
      p(b(`Add ${counted(number, 'node')}`), ' like ', nodeLink(like), pool && ` to pool ${pool}`, zone && ` in zone ${zone}`, '.')),
    commands.length > 0 && [
      p(b(conditions ? `Once ${conditions}, drain in this order` : 'Drain in this order'),
          commands[0].includes('${CONTEXT') && ', with CONTEXT set to the cluster’s kubectl context', ':'),
      commandsCount ? Script({key: JSON.stringify(parameters), name: 'drain.sh', request: [ROUTE, parameters, {whole: 'commands', with: 'add'}], textOf}) : Command({lines: commands})]];
}

/**
 * A plan that has been started runs to its end, so the next waits for it: five quick clicks must not run five at once.
 * @template Options
 * @param {Options} wanted
 */
function useOneAtATime(wanted) {
  const [running, setRunning] = useState(wanted);
  const {data, failure} = useAnswer(ROUTE, running);
  const isSame = JSON.stringify(running) === JSON.stringify(wanted);
  if ((data || failure) && !isSame) setRunning(wanted);
  return {parameters: /** @type {Options} */ (data || failure ? wanted : running), isKnown: data && isSame};
}

export const PlanView = component((/** @type {{address: import('plimsoll').Address}} */ {address}) => {
  const {parameters, isKnown} = useOneAtATime({...parametersOf(address), survive: address.survive, headroom: address.headroom});
  const list = (/** @type {string} */ id, /** @type {object} */ rest) => ListPanel({id, route: ROUTE, parameters, paging: {list: id}, limit: 10, isOptional: true, ...rest});
  return [
    ScenarioForm({address},
        choice('Keep room to lose', {'': 'Nothing', 'node': 'A node', 'zone': 'A zone'}, address.survive ?? '', (/** @type {string} */ survive) => change({survive: survive || null})),
        field('Headroom in %', 'headroom', address, {placeholder: '0', size: 2, inputMode: 'numeric'})),
    list('pools', {
      title: 'How many nodes does it need?', noun: 'pool', paging: PAGING, isOptional: false, unfiltered: true,
      lead: (/** @type {Plan} */ plan) => lead(plan, address), columns: () => POOL_COLUMNS, keyOf: (/** @type {Pool} */ pool) => pool.name,
      below: (/** @type {Plan} */ plan) => steps(plan, parameters),
    }),
    isKnown && list('unhelped', {
      title: 'What would no added node mend?', noun: 'workload',
      item: (/** @type {{workload: Reference, pods: [], reasons: Reason[]}} */ {workload, pods, reasons}) =>
        finding({tone: 'warning', subject: objectWithKind(workload), reach: pods.length > 0 && counted(pods.length, 'pod')}, reasons.map(reason)),
    }),
    isKnown && list('changes', {
      title: 'Which changes would free more?', noun: 'change',
      item: (/** @type {Reason & {object: Reference, frees: string[]}} */ one) =>
        finding({tone: 'good', word: `frees up to ${counted(one.frees.length, 'node')}`, subject: objectWithKind(one.object)},
            reason(one), div({class: 'reason faint'}, 'Then these could go: ', someNodes(one.frees))),
    }),
    isKnown && list('kept', {
      title: 'Why do the other nodes stay?', noun: 'node', keyOf: (/** @type {{node: string}} */ {node}) => node,
      /** @type {() => import('plimsoll').Column<{node: string, reasons: Reason[]}>[]} */
      columns: () => [
        {title: 'Node', sort: 'node', cell: ({node}) => nodeLink(node)},
        {title: 'Why', cell: ({reasons}) => reasons.map((one) => reason({...one, fix: null}))}],
    })];
});

// @ts-nocheck
// What is wrong with the VPAs, and what each of them controls.

import {
  ListPanel, ObjectLink, badge, component, count, counted, facts, faint, keyOfObject, objectWithKind, reason, reasonsIn, tags,
} from 'plimsoll';

const {details, p, summary} = tags;

function modeOf({mode}) {
  if (!mode) return faint('not known');
  return mode === 'Off' ? [badge('warning', 'Off'), faint(' It only recommends.')] : mode;
}

function podCountOf({podCount}) {
  if (podCount === null) return faint('not known');
  return podCount === 0 ? badge('warning', 'no pods') : count(podCount);
}

const FINDING_COLUMNS = [
  {title: 'Severity', sort: 'severity', cell: ({severity}) => badge(severity, severity)},
  {title: 'Object', sort: 'object,name', cell: ({object}) => objectWithKind(object)},
  {title: 'Finding', sort: 'code', cell: reason},
];

const FINDINGS = {
  id: 'findings', noun: 'finding', sort: 'severity', route: 'page/reports/vpa/audit',
  columns: () => FINDING_COLUMNS,
  keyOf: ({object, code, message}) => `${keyOfObject(object)} ${code} ${message}`,
};

function coverage(data) {
  const {checked, silenced, skipped, skippedCount = skipped.length} = data;
  return [
    p({class: 'faint'}, `${counted(checked, 'VPA')} checked.`, silenced > 0 && ` Annotations silence ${counted(silenced, 'finding')}.`),
    skippedCount > 0 && details(summary(`${counted(skippedCount, 'check')} skipped`), reasonsIn(data, 'skipped')),
  ];
}

export function findingsPanel(list) {
  return ListPanel({
    ...FINDINGS, title: 'What is wrong with the autoscalers?', empty: 'Nothing was found.',
    paging: {list: 'findings', with: ['checked', 'silenced', 'skipped']}, below: coverage, ...list,
  });
}

export function findingsPanelOf({kind, namespace, name}) {
  const where = [`object,kind=${kind}`, `object,namespace=${namespace}`, `object,name=${name}`];
  return ListPanel({...FINDINGS, title: 'What is wrong with it?', empty: 'The audit found nothing.', paging: {list: 'findings', where}});
}

const VPA_COLUMNS = [
  {title: 'VPA', sort: 'name', cell: (vpa) => [ObjectLink({object: vpa}), vpa.kind.startsWith('Katalyst') && faint(' Katalyst')]},
  {title: 'Mode', sort: 'mode', cell: modeOf},
  {title: 'Target', sort: 'target,name', cell: ({target}) => target ? objectWithKind(target) : faint('none')},
  {title: 'Pods', sort: 'podCount', isAmount: true, cell: podCountOf},
];

export const AutoscalersView = component(() => [
  findingsPanel({limit: 10}),
  ListPanel({
    title: 'Every VPA', noun: 'VPA', route: 'page/autoscalers', paging: {list: 'rows', omit: ['uid', 'reasons']},
    columns: () => VPA_COLUMNS, keyOf: keyOfObject,
  }),
]);

export function autoscalerFacts(vpa) {
  return [
    facts({Mode: modeOf(vpa), Target: vpa.target ? objectWithKind(vpa.target) : faint('none'), Pods: podCountOf(vpa)}),
    vpa.reasons.map(reason)];
}

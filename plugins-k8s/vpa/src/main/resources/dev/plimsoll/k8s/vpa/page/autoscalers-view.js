// @ts-nocheck
// What is wrong with the VPAs, and what each of them controls.

import {
  ListPanel, ObjectLink, badge, component, count, counted, facts, faint, finding, isPartial, keyOfObject, objectWithKind, reason,
  reasonsIn, tags, verdict,
} from 'plimsoll';

const {details, summary} = tags;

function modeOf({mode}) {
  if (!mode) return faint('not known');
  return mode === 'Off' ? [badge('warning', 'Off'), faint(' It only recommends.')] : mode;
}

function podCountOf({podCount}) {
  if (podCount === null) return faint('not known');
  return podCount === 0 ? badge('warning', 'no pods') : count(podCount);
}

const FINDINGS = {
  id: 'findings', noun: 'finding', sort: 'severity', route: 'page/reports/vpa/audit',
  item: (found) => finding({tone: found.severity, subject: objectWithKind(found.object)}, reason(found)),
  keyOf: ({object, code, message}) => `${keyOfObject(object)} ${code} ${message}`,
};

function lead(data) {
  const {checked, silenced, page: {total, rows}} = data;
  const tone = rows.some((found) => found.severity === 'error') ? 'error' : total ? 'warning' : checked && !isPartial(data) ? 'good' : 'plain';
  return verdict(tone, checked || !isPartial(data) ? `${total ? counted(total, 'finding') : 'No findings'} in ${counted(checked, 'VPA')}` : 'The VPAs could not be read.',
      silenced > 0 && `Annotations silence ${counted(silenced, 'finding')}.`);
}

function coverage(data) {
  const {skipped, skippedCount = skipped.length} = data;
  return skippedCount > 0 && details(summary({class: 'faint'}, `${counted(skippedCount, 'check')} skipped`), reasonsIn(data, 'skipped'));
}

export const findingsPanel = (limit) => ListPanel({
  ...FINDINGS, title: 'What is wrong with the autoscalers?', empty: '', limit, lead, below: coverage,
  paging: {list: 'findings', with: ['checked', 'silenced', 'skipped']},
});

export function findingsPanelOf({kind, namespace, name}) {
  const where = [`object,kind=${kind}`, `object,namespace=${namespace}`, `object,name=${name}`];
  return ListPanel({...FINDINGS, title: 'What is wrong with it?', empty: 'The audit found nothing.', paging: {list: 'findings', where}});
}

const VPA_COLUMNS = [
  {title: 'VPA', sort: 'name', cell: (vpa) => [ObjectLink({object: vpa}), vpa.kind.startsWith('Katalyst') && faint(' Katalyst')]},
  {title: 'Mode', sort: 'mode', cell: modeOf},
  {title: 'Target', sort: 'target,name', isMinor: true, cell: ({target}) => target ? objectWithKind(target) : faint('none')},
  {title: 'Pods', sort: 'podCount', isAmount: true, cell: podCountOf},
];

export const AutoscalersView = component(() => [
  findingsPanel(10),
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

// One object, with a panel for each report that has something to say of its kind.

import {useAnswer, useServes} from './answer.js';
import {findingsPanelOf, modeOf, podCountOf} from './autoscalers-view.js';
import {Command, kubectl} from './command.js';
import {counted} from './format.js';
import {badge, component, facts, faint, fragment, tags} from './html.js';
import {bytesPanel} from './key-view.js';
import {fullName, nodeLink, objectWithKind} from './links.js';
import {NodePanels} from './node-panels.js';
import {Panel} from './panel.js';
import {pendingPanel} from './placement-views.js';
import {ProposalsPanel} from './proposals.js';
import {reason, reasonsIn} from './reasons.js';
import {ReplicasPanel, podsPanel} from './workloads-view.js';

const {code, details, div, li, ol, p, summary} = tags;

function labelList(labels = {}) {
  const pairs = Object.entries(labels);
  return pairs.length > 0 &&
    details(summary(counted(pairs.length, 'label')), pairs.map(([key, value]) => div({key}, code(`${key}=${value}`))));
}

function autoscalerFacts(vpa) {
  return [
    facts({Mode: modeOf(vpa), Target: vpa.target ? objectWithKind(vpa.target) : faint('none'), Pods: podCountOf(vpa)}),
    vpa.reasons.map(reason)];
}

function summaryOf(object, aim) {
  return fragment(
      object.type === 'Pod' && facts({Node: object.node ? nodeLink(object.node) : badge('warning', 'no node'), Phase: object.phase}),
      object.autoscaler && autoscalerFacts(object.autoscaler),
      !object.explorable && p({class: 'faint'}, 'The server does not read objects of this kind.'),
      labelList(object.labels),
      Command({text: kubectl(aim, 'describe', object)}));
}

const OwnersPanel = component(({type, namespace, name}) => Panel({
  title: 'Its owners',
  answer: useAnswer('page/reports/owners', {object: `${type}/${name}`, namespace}, {list: 'owners', with: 'reasons'}),
  draw: (data) => [
    data.page.total + data.reasons.length === 0 && p({class: 'faint'}, 'It has no owner.'),
    ol({class: 'chain'}, data.page.rows.map((owner) => li(objectWithKind(owner)))),
    reasonsIn(data)],
}));

/** Returns the panels that stand beside the summary, and those that take the whole width. */
function panelsOf(object, serves) {
  if (!object.explorable) return [[], []];
  if (object.type === 'Node') return [[], [NodePanels({name: object.name})]];
  const proposals = (title) => serves('vpa explain') && ProposalsPanel({title, ...object});
  if (object.autoscaler) return [[], [findingsPanelOf(object), object.autoscaler.podCount > 0 && proposals('What it would set')]];
  const owners = serves('owners') && OwnersPanel(object);
  if (object.type === 'Pod') {
    return [[owners], [!object.node && serves('capacity pending') && pendingPanel(object), proposals('Its resources, and what its VPA would set')]];
  }
  return [[object.scalable && serves('replicas') && ReplicasPanel(object), owners], [podsPanel(object), proposals('What its VPA would set')]];
}

export const ObjectView = component(({address: {type, namespace, name = ''}}) => {
  const serves = useServes();
  const answer = useAnswer('page/object', {type, namespace, name}, {with: 'object'});
  const object = answer.data && {...answer.data.object, name, namespace: answer.data.object.namespaced ? namespace : undefined};
  const [beside, below] = object ? panelsOf(object, serves) : [];
  return fragment(
      div({class: 'side-by-side'},
          Panel({title: `${object?.kind ?? type} ${fullName(object ?? {namespace, name})}`, answer, draw: () => summaryOf(object, answer.data.aim)}),
          beside,
          object && serves('storage') && bytesPanel(object)),
      below);
});

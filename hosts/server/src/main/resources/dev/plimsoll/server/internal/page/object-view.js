// @ts-nocheck
// One object, with what each plugin has to say of it.

import {useAnswer} from './answer.js';
import {Command, kubectl} from './command.js';
import {slot} from './extensions.js';
import {counted} from './format.js';
import {component, fragment, tags} from './html.js';
import {fullName} from './links.js';
import {Panel} from './panel.js';

const {code, details, div, p, summary} = tags;

function labelList(labels = {}) {
  const pairs = Object.entries(labels);
  return pairs.length > 0 &&
    details(summary(counted(pairs.length, 'label')), pairs.map(([key, value]) => div({key}, code(`${key}=${value}`))));
}

function summaryOf(object, aim) {
  return fragment(
      slot('objectFacts', object),
      !object.explorable && p({class: 'faint'}, 'The server does not read objects of this kind.'),
      labelList(object.labels),
      Command({text: kubectl(aim, 'describe', object)}));
}

export const ObjectView = component(({address: {type, namespace, name = ''}}) => {
  const answer = useAnswer('page/object', {type, namespace, name}, {with: 'object'});
  const object = answer.data && {...answer.data.object, name, namespace: answer.data.object.namespaced ? namespace : undefined};
  return fragment(
      div({class: 'side-by-side'},
          Panel({title: `${object?.kind ?? type} ${fullName(object ?? {namespace, name})}`, answer, draw: () => summaryOf(object, answer.data.aim)}),
          object && slot('objectBeside', object)),
      object && slot('objectBelow', object));
});

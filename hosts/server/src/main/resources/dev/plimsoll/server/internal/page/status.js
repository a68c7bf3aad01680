// @ts-nocheck
// Says whether the server answers, and whether its sources are current.

import {useSecondsSince} from './age.js';
import {useAnswer} from './answer.js';
import {duration} from './format.js';
import {component, tags} from './html.js';
import {namesOf, sourceList} from './panel.js';

const {details, summary} = tags;

/** A tab that was hidden or asleep has heard nothing, and must not vouch for anything. */
const LONGEST_SILENCE_SECONDS = 10;

function verdict({data, failure}, silence) {
  const since = data ? `Last heard ${duration(silence)} ago.` : '';
  if (failure) return ['error', `${failure.message} ${since}`];
  if (!data) return ['faint', 'Connecting…'];
  if (silence > LONGEST_SILENCE_SECONDS) return ['warning', since];
  const behind = data.sources.filter((source) => source.state !== 'synced');
  if (behind.length) return ['warning', `Not current: ${namesOf(behind)}`];
  return data.recording ? ['faint', `Not live: read from ${data.recording}`] : ['faint', 'Every source is current'];
}

/** Names a cluster by its context, its server, or both. */
export function clusterName({context, server} = {}) {
  return (context || server) && tags.div({class: 'cluster'}, context && tags.b(tags.bdi(context)), ' ', tags.bdi(server));
}

export const Cluster = component(() => clusterName(useAnswer('page/status').data?.cluster));

export const Status = component(() => {
  const answer = useAnswer('page/status');
  const [tone, text] = verdict(answer, useSecondsSince(answer.trueAt));
  return details({class: 'status'}, summary({class: tone}, text), sourceList(answer.failure ? [] : answer.data?.sources ?? []));
});

'use strict';

const MOST_FINDINGS = 100;
let findingViews = new Map();

/** A finding that has not changed keeps its element, so that one being read stays open. */
function showFindings({checked, findings, skipped}) {
  const earlier = findingViews;
  findingViews = new Map(findings.slice(0, MOST_FINDINGS).map((finding) => {
    const key = JSON.stringify(finding);
    return [key, earlier.get(key) ?? findingView(finding)];
  }));
  const shown = findings.length > MOST_FINDINGS ? `, of which the first ${MOST_FINDINGS} are here` : '';
  byId('findings').replaceChildren(
      el('p', {className: findings.length ? '' : 'good'}, `VPAs checked: ${count(checked)}. Findings: ${count(findings.length)}${shown}.`),
      ...findingViews.values(),
      ...skipped.map((reason) => el('p', {className: 'faint'}, `Skipped: ${reason.message}`)));
}

function findingView({code, severity, object, message, fix}) {
  const explanation = el('div');
  return el('details', {className: 'finding', ontoggle: (event) => event.target.open && explain(object, explanation)},
      el('summary', {}, el('b', {className: severity}, code), ` ${object.namespace ?? ''}/${object.name}`),
      el('div', {}, el('p', {}, message), fix && el('p', {}, el('b', {}, 'Fix: '), fix), explanation));
}

async function explain({apiVersion, kind, namespace, name}, into) {
  if (!/^Pod$|VerticalPodAutoscaler$/.test(kind)) return;
  const type = apiVersion.includes('/') ? `${kind}.${apiVersion.split('/')[0]}` : kind;
  try {
    const {pods} = await api('vpa/explain', {object: `${type}/${name}`, namespace, top: 3});
    into.replaceChildren(...pods.map(podView));
  } catch (failure) {
    into.replaceChildren(el('p', {className: 'error'}, failure.message));
  }
}

function podView({name, owners, autoscaler, action, containers, reasons}) {
  const pair = (resources, resource) => resources ? `${resources.requests[resource] ?? '-'} / ${resources.limits[resource] ?? '-'}` : '';
  return el('div', {},
      el('h3', {}, `Pod ${name}`),
      el('p', {}, owners.map((owner) => `${owner.kind} ${owner.name}`).join(' → '),
          el('div', {className: 'faint'}, `VPA: ${autoscaler?.name ?? 'none'}. Action: ${action}. ${reasons.map((reason) => reason.code).join(', ')}`)),
      table(['Container', 'Resource', 'Request / limit', 'Proposed'], containers.flatMap((container) => ['cpu', 'memory']
          .map((resource) => [container.name, resource, pair(container.current, resource), pair(container.proposed, resource)]))));
}

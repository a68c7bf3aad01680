// The page on a live server.

import {useAddress} from './address.js';
import {withSource} from './answer.js';
import {AutoscalersView} from './autoscalers-view.js';
import {CapacityView} from './capacity-view.js';
import {Frame} from './frame.js';
import {component, render, tags, useEffect, useState} from './html.js';
import {KeyView} from './key-view.js';
import {NodesView} from './nodes-view.js';
import {ObjectView} from './object-view.js';
import {Overview} from './overview.js';
import {DrainView, PendingView} from './placement-views.js';
import {ReportView} from './report-view.js';
import {SearchView} from './search-view.js';
import {askServer} from './server-source.js';
import {Status} from './status.js';
import {drawSteadily} from './steady.js';
import {StorageView} from './storage-view.js';
import {WasteView} from './waste-view.js';
import {WorkloadsView} from './workloads-view.js';

const RETRY_MILLIS = 2000;

/** A view with `reports` has a tab if the first of them is served, and shows all of them. */
const VIEWS = {
  overview: {title: 'Overview', draw: Overview, reports: []},
  storage: {title: 'Storage', draw: StorageView, reports: ['storage']},
  waste: {title: 'Waste', draw: WasteView, reports: ['storage waste']},
  nodes: {title: 'Nodes', draw: NodesView, reports: ['nodes']},
  capacity: {title: 'Capacity', draw: CapacityView, reports: ['capacity']},
  pending: {title: 'Pending pods', draw: PendingView, reports: ['capacity pending']},
  workloads: {title: 'Workloads', draw: WorkloadsView, reports: ['replicas', 'owners']},
  autoscalers: {title: 'Autoscalers', draw: AutoscalersView, reports: ['vpa audit', 'vpa explain', 'vpa pods']},
  search: {title: 'Search', draw: SearchView},
  drain: {title: 'Drain', draw: DrainView},
  object: {title: 'Object', draw: ObjectView},
  key: {title: 'Key', draw: KeyView},
  report: {title: 'Report', draw: ReportView},
};

const UNKNOWN = {title: 'Not found', draw: () => tags.p({class: 'notice error'}, 'There is no such view.')};

function tabsFor(served) {
  const names = served.map((report) => report.name);
  const own = Object.entries(VIEWS).filter(([, {reports}]) => reports && (!reports.length || names.includes(reports[0])));
  const shown = Object.values(VIEWS).flatMap((view) => view.reports ?? []);
  return [
    ...own.map(([view, {title}]) => ({title, address: {view}})),
    ...names.filter((name) => !shown.includes(name)).map((report) => ({title: report, address: {view: 'report', report}})),
  ];
}

/** Returns the reports that are served, once the server has said. Until then, the status says why not. */
function useCatalog() {
  const [reports, setReports] = useState();
  useEffect(() => {
    const ask = () => askServer('page/catalog', {}, {}).then((catalog) => setReports(catalog.reports), () => setTimeout(ask, RETRY_MILLIS));
    ask();
  }, []);
  return reports;
}

const Page = component(() => {
  const address = useAddress();
  const reports = useCatalog();
  // An address in the store needs no view.
  const name = address.view ?? ('resource' in address ? 'storage' : 'overview');
  const view = Object.hasOwn(VIEWS, name) ? VIEWS[name] : UNKNOWN;
  const subject = address.report ?? address.name ?? address.key;
  return withSource({ask: askServer, reports},
      Frame({
        address, title: subject ?? view.title, identity: `${name} ${address.type} ${subject}`,
        tabs: reports ? tabsFor(reports) : [], status: Status(), searchHint: 'Find a key, node, pod, workload or VPA',
      }, reports && view.draw({address})));
});

drawSteadily();
render(Page(), document.getElementById('page'));

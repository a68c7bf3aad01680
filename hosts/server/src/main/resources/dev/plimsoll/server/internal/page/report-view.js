// @ts-nocheck
// Any report that has no view of its own, such as a plugin's: a form for its options, and its table.

import {go} from './address.js';
import {Source} from './answer.js';
import {toggle} from './controls.js';
import {component, fragment, tags, useContext} from './html.js';
import {ObjectLink, keyOfObject} from './links.js';
import {ListPanel} from './list.js';

const {bdi, button, form, input, label, p} = tags;

/** The report's options have this before their names in the address, to keep them from the list's. */
const PREFIX = 'with.';

function optionsForm({name: report, parameters}, address) {
  function onSubmit(event) {
    event.preventDefault();
    go({view: 'report', report, ...Object.fromEntries([...new FormData(event.target)].filter(([, value]) => value.trim()))});
  }

  const field = ({name, description, takesValue}) => {
    const given = address[PREFIX + name];
    const kind = takesValue ? {defaultValue: given ?? ''} : {type: 'checkbox', value: 'true', defaultChecked: Boolean(given)};
    return label({title: description}, `${name} `, input({key: given, name: PREFIX + name, ...kind}));
  };
  return form({class: 'toolbar', onSubmit}, parameters.map(field), button('Run'));
}

function columnsOf({table: {columns}, page: {rows}}) {
  const linked = Math.max(0, columns.findIndex((column, index) => rows.some((row) => row.texts[index] === row.subject?.name)));
  return columns.map(({field, title, unit}, index) => ({
    title, sort: `values,${field}`, isAmount: unit !== 'text',
    cell: ({subject, texts}) => subject && index === linked ? ObjectLink({object: subject, text: texts[index]}) : bdi(texts[index]),
  }));
}

export const ReportView = component(({address}) => {
  const report = useContext(Source).reports.find(({name}) => name === address.report);
  if (!report) return p({class: 'notice error'}, `This server has no report ${address.report}.`);
  return ListPanel({
    title: report.name, noun: 'row',
    route: `page/tables/${report.name.replace(' ', '/')}`,
    parameters: Object.fromEntries(report.parameters.map(({name}) => [name, address[PREFIX + name]])),
    paging: {list: 'rows', omit: 'values', with: ['table', 'warnings'], wide: 'wide' in address},
    controls: report.parameters.length > 0 && optionsForm(report, address),
    above: ({table, warnings}) => fragment(
        p({class: 'faint'}, report.description, ' ', table.hasWideColumns && toggle('Every column', 'wide', address)),
        table.truncated && p({class: 'notice warning'}, 'The report itself left some rows out.'),
        warnings.map((warning) => p({class: 'notice warning'}, warning))),
    columns: columnsOf,
    // Rows that are about nothing can be told apart only by their place.
    keyOf: ({subject}) => subject ? keyOfObject(subject) : undefined,
  });
});

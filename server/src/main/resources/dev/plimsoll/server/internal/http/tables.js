'use strict';

/** Adds a section for a report that has no view of its own, and returns what draws a table in it. */
function tableSection(id, {name, description}) {
  const view = {answer: null, column: null, descending: false};
  const filter = el('input', {type: 'search', placeholder: 'Filter', ariaLabel: `Filter ${name}`, oninput: () => draw()});
  const list = el('div', {className: 'rows'});
  document.querySelector('.halves').append(el('section', {id},
      el('h2', {}, name), el('p', {className: 'faint'}, description), el('p', {className: 'problem', role: 'alert'}), filter, list));

  function sortBy(column) {
    view.descending = view.column === column ? !view.descending : view.answer.columns[column].unit !== 'text';
    view.column = column;
    draw();
  }

  function compare(a, b) {
    const [first, second] = view.descending ? [b[view.column], a[view.column]] : [a[view.column], b[view.column]];
    return (first.number ?? -Infinity) - (second.number ?? -Infinity) || first.text.localeCompare(second.text, 'en', {numeric: true});
  }

  function draw(answer = view.answer) {
    view.answer = answer;
    if (!answer) return;
    const wanted = filter.value.trim().toLowerCase();
    const rows = answer.rows.filter((cells) => cells.some((cell) => cell.text.toLowerCase().includes(wanted)));
    const head = answer.columns.map(({title}, column) =>
      el('th', {ariaSort: column !== view.column ? null : view.descending ? 'descending' : 'ascending'},
          el('button', {onclick: () => sortBy(column)}, title)));
    list.replaceChildren(el('div', {},
        !answer.complete && el('p', {className: 'warning'}, 'This answer is not whole, or not current.'),
        answer.rowCount > answer.rows.length && el('p', {className: 'faint'}, `Only the first ${count(answer.rows.length)} of ${count(answer.rowCount)} rows are here.`),
        table(head, (view.column === null ? rows : rows.sort(compare)).map((cells) => cells.map((cell) => cell.text)))));
  }

  return draw;
}

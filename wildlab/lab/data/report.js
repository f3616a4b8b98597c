for (const heading of document.querySelectorAll("table.sortable th")) {
  heading.addEventListener("click", () => {
    const body = heading.closest("table").tBodies[0];
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of heading.parentElement.children) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const rows = [...body.rows].sort((first, second) => {
      const [a, b] = [first, second].map((row) => row.cells[heading.cellIndex]);
      if (a.dataset.n === undefined) return sign * a.textContent.localeCompare(b.textContent, "en", { numeric: true });
      // What is unknown goes last either way.
      return (a.dataset.n === "") - (b.dataset.n === "") || sign * (a.dataset.n - b.dataset.n);
    });
    body.append(...rows);
  });
}

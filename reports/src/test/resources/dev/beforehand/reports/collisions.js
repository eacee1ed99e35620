// Lists the labels that overlap or leave their drawing, and the steps too long for their row.
() => {
  /** @type {string[]} */
  const found = [];
  for (const drawing of document.querySelectorAll("svg")) {
    const frame = drawing.getBoundingClientRect();
    const labels = [...drawing.querySelectorAll("text")]
      .map((label) => ({ text: label.firstChild?.textContent, box: label.getBoundingClientRect() }))
      .filter(({ box }) => box.width > 0);
    labels.forEach(({ text, box }, index) => {
      if (box.left < frame.left - 1 || box.right > frame.right + 1) {
        found.push(`"${text}" leaves its drawing`);
      }
      for (const other of labels.slice(0, index)) {
        const across = Math.min(box.right, other.box.right) - Math.max(box.left, other.box.left);
        const down = Math.min(box.bottom, other.box.bottom) - Math.max(box.top, other.box.top);
        if (across > 1 && down > 3) {
          found.push(`"${text}" overlaps "${other.text}"`);
        }
      }
    });
  }
  for (const step of document.querySelectorAll(".narrative li")) {
    if (step.scrollHeight > step.clientHeight + 1) {
      found.push(`"${step.textContent}" is too long for its row`);
    }
  }
  return found;
};

// Draws an arrow from each sentence's head to its tail, wherever the lines break.
function shape(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

function draw() {
  const measured = [...document.querySelectorAll(".sentence")].map((sentence) => {
    const box = sentence.getBoundingClientRect();
    const tops = [".head", ".tail"].map((role) => {
      const word = sentence.querySelector(role).getClientRects()[0];
      return [word.left + word.width / 2 - box.left, word.top - box.top];
    });
    return [sentence, ...tops];
  });
  for (const [sentence, [x1, y1], [x2, y2]] of measured) {
    const svg = shape("svg", { "aria-hidden": "true" });
    const level = Math.max(y1, y2) - 13;
    const bend = Math.sign(x2 - x1) * Math.min(8, Math.abs(x2 - x1) / 2);
    // On an earlier line, the arrow meets its word from below.
    const [from, to] = [y1, y2].map((y) => (y < level ? y + 23 : y));
    svg.append(shape("path", {
      d: `M${x1} ${from}Q${x1} ${level} ${x1 + bend} ${level}H${x2 - bend}Q${x2} ${level} ${x2} ${to}`,
    }));
    const ends = sentence.parentNode.classList.contains("both") ? [[x1, from], [x2, to]] : [[x2, to]];
    for (const [x, y] of ends) {
      const back = y < level ? y + 7 : y - 7;
      svg.append(shape("polygon", { points: `${x},${y} ${x - 4.5},${back} ${x + 4.5},${back}` }));
    }
    sentence.querySelector("svg")?.remove();
    sentence.append(svg);
  }
}

addEventListener("load", draw);
addEventListener("resize", draw);

// Shows the threshold and the rates at a point of a curve.

/** The side of a plot, in the units of its SVG. */
const PLOT_SIDE = 100;

function placeIn(plot, point) {
  const { across, up } = plot.dataset;
  return { x: PLOT_SIDE * point[across], y: PLOT_SIDE * (1 - point[up]) };
}

/** The positions of the curve and of its point that are nearest to the pointer. */
function nearestPoint(plot, curves, { clientX, clientY }) {
  const pointer = new DOMPoint(clientX, clientY).matrixTransform(plot.getScreenCTM().inverse());
  let nearest = { distance: Infinity, curve: 0, position: 0 };
  for (const [curve, points] of curves.entries()) {
    for (const [position, point] of points.entries()) {
      const { x, y } = placeIn(plot, point);
      const distance = Math.hypot(x - pointer.x, y - pointer.y);
      if (distance < nearest.distance) {
        nearest = { distance, curve, position };
      }
    }
  }
  return nearest;
}

function describePoint({ threshold, precision, recall, fpr }) {
  const rate = (value) => (value === null ? "undefined" : (100 * value).toFixed(2));
  return (
    `threshold ${threshold}: precision ${rate(precision)}, recall ${rate(recall)}, ` +
    `false positive rate ${rate(fpr)}`
  );
}

function startCurves(section) {
  const choices = [...section.querySelectorAll("[name=curve]")];
  const curves = choices.map((choice) => JSON.parse(choice.dataset.points));
  const plots = section.querySelectorAll("svg");
  const slider = section.querySelector("[type=range]");
  const show = (curve, position) => {
    const point = curves[curve][position];
    choices[curve].checked = true;
    slider.max = curves[curve].length - 1;
    slider.value = position;
    section.querySelector("output").textContent = describePoint(point);
    for (const plot of plots) {
      const { x, y } = placeIn(plot, point);
      plot.querySelector("circle").setAttribute("transform", `translate(${x} ${y})`);
    }
  };
  const chosenCurve = () => choices.findIndex((choice) => choice.checked);
  const showMiddle = () => show(chosenCurve(), Math.floor(curves[chosenCurve()].length / 2));
  for (const plot of plots) {
    for (const type of ["pointermove", "pointerdown"]) {
      plot.addEventListener(type, (event) => {
        const { curve, position } = nearestPoint(plot, curves, event);
        show(curve, position);
      });
    }
  }
  slider.addEventListener("input", () => show(chosenCurve(), slider.valueAsNumber));
  section.querySelector("form").addEventListener("input", showMiddle);
  showMiddle();
}

if (document.getElementById("curves")) {
  startCurves(document.getElementById("curves"));
}

// Builds the bounding volume hierarchy that `shaders/jewel/engines/hierarchy.wgsl` reads, by the surface area heuristic over
// bins (Wald 2007). It is smaller to build it here than to download it.

const BINS = 12;
/** A node's count has four bits. */
const MOST_IN_LEAF = 15;
const FEWEST_TO_SPLIT = 3;
const MARGIN = 1e-5;
/** After this many milliseconds of work, the page gets a turn. */
const TURN = 10;

let turnStart = 0;

/** Long work awaits this often, so that the page stays live. */
export async function breathe() {
  if (performance.now() - turnStart < TURN) return;
  await new Promise((resume) => setTimeout(resume));
  turnStart = performance.now();
}

/** A box is six numbers: its least corner, and its greatest. */
const EMPTY = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];

/**
 * @param {Float32Array} into
 * @param {number} at
 * @param {Float32Array} from
 * @param {number} other
 */
function grow(into, at, from, other) {
  for (let axis = 0; axis < 3; axis++) {
    into[at + axis] = Math.min(into[at + axis], from[other + axis]);
    into[at + axis + 3] = Math.max(into[at + axis + 3], from[other + axis + 3]);
  }
}

/** @param {Float32Array} box */
function areaOf(box) {
  const [x, y, z] = [box[3] - box[0], box[4] - box[1], box[5] - box[2]];
  return x * y + y * z + z * x;
}

/**
 * Returns eight numbers for each node, and the triangles in the order of the leaves.
 * @param {Float32Array} boxes One for each triangle.
 */
export async function buildHierarchy(boxes) {
  const count = boxes.length / 6;
  const order = new Uint32Array(count).map((_, index) => index);
  const nodes = new Float32Array(8 * 2 * count);
  const [box, swept, bins] = [new Float32Array(6), new Float32Array(6), new Float32Array(6 * BINS)];
  const [binCounts, costsAbove] = [new Uint32Array(BINS), new Float32Array(BINS)];

  /**
   * @param {number} triangle
   * @param {number} axis
   */
  const binOf = (triangle, axis) => {
    const share = ((boxes[6 * triangle + axis] + boxes[6 * triangle + axis + 3]) / 2 - box[axis]) / (box[axis + 3] - box[axis] + 1e-12);
    return Math.min(Math.floor(share * BINS), BINS - 1);
  };

  /**
   * The cheapest way to part these triangles: those below `bin` along `axis` go first.
   * @param {number} start
   * @param {number} end
   */
  function bestSplit(start, end) {
    let best = { cost: Infinity, axis: 0, bin: 0 };
    for (let axis = 0; axis < 3; axis++) {
      binCounts.fill(0);
      for (let bin = 0; bin < BINS; bin++) bins.set(EMPTY, 6 * bin);
      for (let place = start; place < end; place++) {
        const bin = binOf(order[place], axis);
        binCounts[bin]++;
        grow(bins, 6 * bin, boxes, 6 * order[place]);
      }
      swept.set(EMPTY);
      for (let bin = BINS - 1, above = 0; bin > 0; bin--) {
        grow(swept, 0, bins, 6 * bin);
        above += binCounts[bin];
        costsAbove[bin] = above > 0 ? above * areaOf(swept) : Infinity;
      }
      swept.set(EMPTY);
      for (let bin = 1, below = 0; bin < BINS; bin++) {
        grow(swept, 0, bins, 6 * (bin - 1));
        below += binCounts[bin - 1];
        const cost = below > 0 ? below * areaOf(swept) + costsAbove[bin] : Infinity;
        if (cost < best.cost) best = { cost, axis, bin };
      }
    }
    return best;
  }

  let nodeCount = 1;
  const waiting = [[0, 0, count]];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [node, start, end] = next;
    if (end - start > 200) await breathe();
    box.set(EMPTY);
    for (let place = start; place < end; place++) grow(box, 0, boxes, 6 * order[place]);
    const { cost, axis, bin } = end - start < FEWEST_TO_SPLIT ? { cost: Infinity, axis: 0, bin: 0 } : bestSplit(start, end);
    const isLeaf = end - start <= MOST_IN_LEAF && cost >= (end - start - 1) * areaOf(box);
    nodes.set([box[0] - MARGIN, box[1] - MARGIN, box[2] - MARGIN, isLeaf ? end - start : 0], 8 * node);
    nodes.set([box[3] + MARGIN, box[4] + MARGIN, box[5] + MARGIN, isLeaf ? start : nodeCount], 8 * node + 4);
    if (isLeaf) continue;

    let middle = start;
    for (let place = start; place < end; place++) {
      const triangle = order[place];
      if (binOf(triangle, axis) >= bin) continue;
      order[place] = order[middle];
      order[middle++] = triangle;
    }
    // Triangles whose middles all fall in one bin are halved as they come.
    if (cost === Infinity) middle = (start + end) >> 1;
    waiting.push([nodeCount, start, middle], [nodeCount + 1, middle, end]);
    nodeCount += 2;
  }
  return { nodes: nodes.subarray(0, 8 * nodeCount), order };
}

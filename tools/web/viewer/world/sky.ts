/** The sky, with far hills and clouds. It goes with the camera, so it never comes nearer. */
import {
  BackSide,
  CircleGeometry,
  Color,
  CylinderGeometry,
  DoubleSide,
  Float32BufferAttribute,
  Group,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  SphereGeometry,
} from "three";
import { Kit, seededRandom } from "./kit.js";
import { HILLS, SKY } from "./palette.js";

export const SKY_RADIUS_M = 3000;
const CLOUDS = 16;

function tint(mesh: Mesh, shade: (y: number) => Color): Mesh {
  const position = mesh.geometry.getAttribute("position");
  const colors = Array.from({ length: position.count }, (_, i) =>
    shade(position.getY(i)).toArray(),
  );
  mesh.geometry.setAttribute("color", new Float32BufferAttribute(colors.flat(), 3));
  return mesh;
}

function dome(): Mesh {
  const paint = new MeshBasicMaterial({ vertexColors: true, side: BackSide, fog: false });
  return tint(new Mesh(new SphereGeometry(1, 24, 40), paint), (y) =>
    new Color(SKY.haze)
      .lerp(new Color(SKY.middle), MathUtils.smoothstep(y, 0, 0.2))
      .lerp(new Color(SKY.zenith), MathUtils.smoothstep(y, 0.08, 0.55)),
  );
}

/** A ring of hills that rises out of the haze. */
function ridge(color: string, rank: number): Mesh {
  const ring = new CylinderGeometry(0.9 - rank * 0.05, 0.9 - rank * 0.05, 1, 160, 1, true);
  const position = ring.getAttribute("position");
  for (let i = 0; i < position.count; i++) {
    const angle = Math.atan2(position.getX(i), position.getZ(i)) + rank * 2;
    const swell = Math.sin(5 * angle) + 0.7 * Math.sin(11 * angle + 1) + 0.3 * Math.sin(29 * angle);
    position.setY(i, position.getY(i) > 0 ? (0.045 + 0.016 * swell) / (1 + rank) : 0);
  }
  const paint = new MeshBasicMaterial({ vertexColors: true, side: BackSide, fog: false });
  return tint(new Mesh(ring, paint), (y) => new Color(y > 0 ? color : SKY.haze));
}

function clouds(): Mesh {
  const kit = new Kit();
  const roll = seededRandom(3);
  for (let i = 0; i < CLOUDS; i++) {
    const [angle, y, size] = [
      ((i + roll()) / CLOUDS) * 2 * Math.PI,
      0.1 + roll() * 0.17,
      0.03 + roll() * 0.035,
    ];
    for (const puff of [-1, 0, 1.1]) {
      const shape = new CircleGeometry(size * (puff ? 0.7 + roll() * 0.2 : 1.2), 10, 0, Math.PI);
      kit.add(
        shape
          .scale(1, 0.4, 1)
          .translate(puff * size, y, 0.9)
          .rotateY(angle),
        "#f4f7f9",
      );
    }
  }
  return kit.build(new MeshBasicMaterial({ side: DoubleSide, fog: false }));
}

export function buildSky(): Group {
  const sky = new Group().add(dome(), ...HILLS.map(ridge), clouds());
  sky.scale.setScalar(SKY_RADIUS_M);
  sky.renderOrder = 1; // last, so that only the pixels that show are shaded
  return sky;
}

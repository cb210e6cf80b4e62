// The renderer, the camera, the light and the ground. Z is up, and lengths are in metres.
import {
  Box3,
  CircleGeometry,
  Color,
  DirectionalLight,
  Fog,
  HemisphereLight,
  MathUtils,
  Mesh,
  MeshLambertMaterial,
  PerspectiveCamera,
  Raycaster,
  Scene,
  Sphere,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Solid } from "./solid.js";

const SKY = 0x8fb4d6;
const UP = new Vector3(0, 0, 1);
const EYE_HEIGHT = 0.7;

export interface Detail {
  pixelRatio: number;
  /** 0 for no shadows. */
  shadowSize: number;
}

export class Stage {
  readonly canvas: HTMLCanvasElement;
  readonly renderer: WebGLRenderer;
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(45, 1, 0.1, 2000);
  readonly orbit: OrbitControls;
  readonly ground = new Mesh(
    new CircleGeometry(1, 32),
    new MeshLambertMaterial({ color: 0x5d7a5c }),
  );
  readonly #sun = new DirectionalLight(0xfff1dc, 2.3);
  readonly #fog = new Fog(SKY);
  #pixelRatio = 1;

  constructor(canvas: HTMLCanvasElement, context: WebGL2RenderingContext) {
    this.canvas = canvas;
    this.renderer = new WebGLRenderer({ canvas, context });
    this.renderer.shadowMap.enabled = true;
    this.camera.up.copy(UP);
    this.orbit = new OrbitControls(this.camera, canvas);
    const sky = new HemisphereLight(0xdcebff, 0x8a7d6a, 1.5);
    sky.position.set(0.2, -0.3, 1);
    this.ground.receiveShadow = true;
    this.scene.background = new Color(SKY);
    this.scene.fog = this.#fog;
    this.scene.add(sky, this.#sun, this.#sun.target, this.ground);
  }

  setDetail({ pixelRatio, shadowSize }: Detail): void {
    this.#pixelRatio = pixelRatio;
    this.#sun.castShadow = shadowSize > 0;
    this.#sun.shadow.dispose();
    this.#sun.shadow.map = null;
    this.#sun.shadow.mapSize.setScalar(shadowSize);
  }

  /** Fits the ground, the sun and the camera to a level. */
  frame({ mesh, level }: Solid): void {
    this.#fitCanvas();
    const box = mesh.geometry.boundingBox?.clone().applyMatrix4(mesh.matrixWorld) ?? new Box3();
    const { center, radius } = (
      box.isEmpty() ? box.setFromArray([-4, -4, 0, 4, 4, 4]) : box
    ).getBoundingSphere(new Sphere());
    this.ground.position.set(center.x, center.y, box.min.z - 0.02);
    this.ground.scale.setScalar(40 * radius);
    Object.assign(this.#fog, { near: 6 * radius, far: 30 * radius });
    this.#sun.target.position.copy(center);
    this.#sun.position
      .set(-0.5, -0.6, 0.8)
      .setLength(2 * radius)
      .add(center);
    this.#sun.shadow.normalBias = radius / 250;
    const reach = 1.2 * radius;
    Object.assign(this.#sun.shadow.camera, {
      left: -reach,
      right: reach,
      bottom: -reach,
      top: reach,
      far: 4 * radius,
    }).updateProjectionMatrix();
    this.camera.far = 40 * radius;
    if (level.start) {
      const [yaw, pitch] = [level.start.yaw, level.start.pitch].map(MathUtils.degToRad);
      this.camera.position
        .fromArray(level.start.position)
        .divideScalar(level.unitsPerMetre)
        .addScaledVector(UP, EYE_HEIGHT);
      this.orbit.target
        .set(Math.cos(yaw), Math.sin(yaw), -Math.tan(pitch))
        .normalize()
        .add(this.camera.position);
    } else {
      const distance =
        (0.95 * radius) /
        Math.tan(MathUtils.degToRad(this.camera.fov / 2)) /
        Math.min(this.camera.aspect * 1.05, 1);
      this.camera.position.set(0.3, -1, 0.42).setLength(distance).add(center);
      this.orbit.target.copy(center);
    }
    this.camera.updateProjectionMatrix();
    this.orbit.update();
  }

  /** Around what it looks at, in radians. */
  turn(left: number, up: number): void {
    this.orbit.rotateLeft(left);
    this.orbit.rotateUp(up);
  }

  walk(right: number, forward: number): void {
    const ahead = this.camera.getWorldDirection(new Vector3());
    const step = ahead.clone().cross(UP).setLength(right).addScaledVector(ahead, forward);
    this.camera.position.add(step);
    this.orbit.target.add(step);
    this.orbit.update();
  }

  /** Through a point of the canvas, in CSS pixels. */
  rayAt({ x, y }: Vector2): Raycaster {
    const caster = new Raycaster();
    const { clientWidth, clientHeight } = this.canvas;
    this.camera.updateMatrixWorld();
    caster.setFromCamera(
      new Vector2((2 * x) / clientWidth - 1, 1 - (2 * y) / clientHeight),
      this.camera,
    );
    return caster;
  }

  get centre(): Vector2 {
    return new Vector2(this.canvas.clientWidth / 2, this.canvas.clientHeight / 2);
  }

  draw(): void {
    this.#fitCanvas();
    this.renderer.render(this.scene, this.camera);
  }

  #fitCanvas(): void {
    const { clientWidth, clientHeight } = this.canvas;
    const [width, height] = [clientWidth, clientHeight].map((size) =>
      Math.max(Math.floor(size * this.#pixelRatio), 1),
    );
    if (this.canvas.width !== width || this.canvas.height !== height) {
      this.renderer.setSize(width, height, false);
      this.camera.aspect = width / height;
      this.camera.fov = width < height ? 60 : 45;
      this.camera.updateProjectionMatrix();
    }
  }
}

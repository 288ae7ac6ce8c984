// An ordinary three.js app. Drawless draws its 10,000 knots, and three.js the glass ball among them.
import { takeOver } from 'drawless/three';
import * as THREE from 'three/webgpu';

export default async function start(canvas) {
  const renderer = new THREE.WebGPURenderer({ canvas, alpha: false });
  renderer.setSize(canvas.width, canvas.height, false);
  renderer.toneMapping = THREE.NeutralToneMapping;
  const camera = new THREE.PerspectiveCamera(45, canvas.width / canvas.height);
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(0x10141c);
  const sun = new THREE.DirectionalLight(0xffffff, 2.5);
  sun.position.set(1, 2, 1);
  scene.add(sun, new THREE.HemisphereLight(0xbbccff, 0x332211, 1));

  const field = new THREE.Group();
  const knot = new THREE.TorusKnotGeometry(0.4, 0.14);
  const materials = [0xe4572e, 0xf3a712, 0x29a19c].map(
    (color) => new THREE.MeshStandardMaterial({ color, roughness: 0.4 }),
  );
  for (let i = 0; i < 10_000; i++) {
    const mesh = new THREE.Mesh(knot, materials[i % 3]);
    mesh.position.set((i % 100) * 2 - 99, 0, Math.floor(i / 100) * 2 - 99);
    mesh.rotation.y = i;
    field.add(mesh);
  }
  const glass = new THREE.MeshStandardMaterial({ transparent: true, opacity: 0.5, roughness: 0.2 });
  scene.add(field, new THREE.Mesh(new THREE.SphereGeometry(2), glass));

  const takeover = await takeOver(renderer, field);
  await takeover.ready();

  return {
    draw(seconds) {
      camera.position.set(12 * Math.sin(seconds / 8), 5, 12 * Math.cos(seconds / 8));
      camera.lookAt(0, 0, 0);
      renderer.render(scene, camera);
    },
    dispose: () => renderer.dispose(),
  };
}

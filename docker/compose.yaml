# docker compose -f docker/compose.yaml up lab        JupyterLab on the CPU
# docker compose -f docker/compose.yaml up gpu        JupyterLab with the GPU
# docker compose -f docker/compose.yaml run --rm test the test notebooks, with no network
name: ppoly

x-image: &image
  build:
    context: ..
    dockerfile: docker/Dockerfile
    args:
      KERNEL: ${PPOLY_KERNEL:-gonb}
  environment: [PPOLY_DEVICE]

x-lab: &lab
  <<: *image
  ports: ["127.0.0.1:8888:8888"]
  volumes: ["notebooks:/home/ppoly/notebooks"]

services:
  lab: *lab
  gpu:
    <<: *lab
    profiles: [gpu]
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: all, capabilities: [gpu]}]
  test:
    <<: *image
    profiles: [test]
    network_mode: none
    command: [go, test, -C, /home/ppoly/piecewise, -count=1, -timeout=1h, ./notebooks]

volumes:
  notebooks:

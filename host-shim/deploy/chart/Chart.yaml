apiVersion: v2
name: muster
description: A second scheduler, named muster, with gangs, queues and placement by load.
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.34.0-0"
annotations: { licenses: Apache-2.0 }

#!/usr/bin/env bash
# Runs a throwaway etcd and kube-apiserver on loopback, in the folder $1, until it is stopped.
# It is ready when $1/kubeconfig exists. That has three contexts: admin (a token), certificate (a
# client certificate) and nobody (a token with no rights). Further arguments go to kube-apiserver.
# $1/kube-scheduler runs the scheduler of the same version.
#
# MUSTER_KUBERNETES chooses 1.35, 1.36 or 1.37 in place of 1.34. `make kubernetes` builds the
# programs of 1.37, which emulate the other two.
#
# For an outage, create $1/outage and kill the process in $1/apiserver.pid. That file goes, and is
# back once $1/outage has been removed and a new server is ready on the same port.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
tools=$root/.tools/cluster/bin
cd "$1"
flags=("${@:2}")

kubernetes=$tools
emulation=()
if [[ ${MUSTER_KUBERNETES:-1.34} != 1.34 ]]; then
  kubernetes=$root/.tools/kubernetes/bin
  emulation=("--emulated-version=$MUSTER_KUBERNETES")
fi
printf '#!/bin/bash\nexec %q %s "$@"\n' "$kubernetes/kube-scheduler" "${emulation[*]}" >kube-scheduler
chmod +x kube-scheduler

# Below the range from which the kernel picks clients' ports, so that none is taken meanwhile.
free_port() {
  local port
  while port=$(($1 + SRANDOM % 3000)) && (: <"/dev/tcp/127.0.0.1/$port") 2>/dev/null; do :; done
  echo "$port"
}
etcd=http://127.0.0.1:$(free_port 20000)
peer=http://127.0.0.1:$(free_port 23000)
port=$(free_port 26000)

admin_token=$(openssl rand -hex 16)
nobody_token=$(openssl rand -hex 16)
umask 077
printf '%s\n' "$admin_token,admin,admin,system:masters" "$nobody_token,nobody,nobody" >tokens.csv
certificate() {
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 30 \
    -keyout "$1.key" -out "$1.crt" "${@:2}" 2>/dev/null
}
certificate ca -subj /CN=muster-local
certificate server -subj /CN=server -CA ca.crt -CAkey ca.key -addext subjectAltName=IP:127.0.0.1
certificate client -subj /O=system:masters/CN=client -CA ca.crt -CAkey ca.key

# Nothing here is worth a clean shutdown. The servers also die if this script is killed.
stop() {
  jobs -p | xargs --no-run-if-empty kill -KILL
  wait
} 2>/dev/null
trap stop EXIT
trap exit TERM INT

setpriv --pdeathsig KILL "$tools/etcd" --data-dir etcd --unsafe-no-fsync \
  --listen-client-urls "$etcd" --advertise-client-urls "$etcd" --listen-peer-urls "$peer" \
  >etcd.log 2>&1 &
echo "$!" >etcd.pid
echo "$etcd" >etcd.url

answers() {
  curl --silent --fail --noproxy '*' --output /dev/null --cacert ca.crt \
    --cert client.crt --key client.key "https://127.0.0.1:$port$1"
}
start_api_server() {
  # There is no kubelet or controller manager, so two admission plugins that wait for them are off.
  setpriv --pdeathsig KILL "$kubernetes/kube-apiserver" "${emulation[@]}" --etcd-servers="$etcd" \
    --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port="$port" \
    --tls-cert-file=server.crt --tls-private-key-file=server.key --client-ca-file=ca.crt \
    --token-auth-file=tokens.csv --authorization-mode=RBAC \
    --service-account-key-file=ca.crt --service-account-signing-key-file=ca.key \
    --service-account-issuer=https://localhost --service-cluster-ip-range=10.0.0.0/24 \
    --endpoint-reconciler-type=none \
    --disable-admission-plugins=ServiceAccount,TaintNodesByCondition "${flags[@]}" \
    >>apiserver.log 2>&1 &
  local pid=$! deadline=$((SECONDS + 180))
  until answers /readyz && answers /api/v1/namespaces/default; do
    if (($(jobs -rp | wc -l) < 2 || SECONDS > deadline)); then
      echo "The control plane did not start:" >&2
      tail -n 5 etcd.log apiserver.log >&2
      exit 1
    fi
    sleep 0.2
  done
  echo "$pid" >apiserver.pid
}
start_api_server

cat >kubeconfig.partial <<YAML
apiVersion: v1
kind: Config
current-context: admin
clusters:
  - { name: local, cluster: { server: "https://127.0.0.1:$port", certificate-authority: ca.crt } }
users:
  - { name: admin, user: { token: "$admin_token" } }
  - { name: certificate, user: { client-certificate: client.crt, client-key: client.key } }
  - { name: nobody, user: { token: "$nobody_token" } }
contexts:
  - { name: admin, context: { cluster: local, user: admin } }
  - { name: certificate, context: { cluster: local, user: certificate } }
  - { name: nobody, context: { cluster: local, user: nobody } }
YAML
mv kubeconfig.partial kubeconfig

until wait -n; do
  [[ -e outage ]] || exit 1
  rm apiserver.pid
  while [[ -e outage ]]; do sleep 0.1; done
  start_api_server
done

version: 5
defaults:
  datadir: data
  data_hash: yaml_data
hierarchy:
  - name: One node
    path: 'nodes/%{trusted.certname}.yaml'
  - name: Operating system family
    path: 'os/%{facts.os.family}.yaml'
  - name: Every node
    path: common.yaml

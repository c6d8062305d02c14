dependencies:
  - name: date
  - name: uri

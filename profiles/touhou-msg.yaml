# Loose dialogue files whose names start with their game, such as th08-stage1.msg.
title: Touhou dialogue scripts (MSG)
checked: false
include: touhou/msg
files:
  th125*.msg: {optional: true, kind: script, encoding: cp932, bytecode: th12}
  th128*.msg: {optional: true, kind: script, encoding: cp932, bytecode: th128}
  th143*.msg: {optional: true, kind: script, encoding: cp932, bytecode: th143}
  th165*.msg: {optional: true, kind: script, encoding: cp932, bytecode: th16}
  th185*.msg: {optional: true, kind: script, encoding: cp932, bytecode: th185}
  th06*.msg: {optional: true, kind: script, encoding: cp932, bytecode: th06}
  th07*.msg: {optional: true, kind: script, encoding: cp932, bytecode: th06}
  th08*.msg: {optional: true, kind: script, encoding: cp932, bytecode: th08}
  th09*.msg: {optional: true, kind: script, encoding: cp932, bytecode: th09}
  th10*.msg: {optional: true, kind: script, encoding: cp932, bytecode: th10}
  th11*.msg: {optional: true, kind: script, encoding: cp932, bytecode: th11}
  th12*.msg: {optional: true, kind: script, encoding: cp932, bytecode: th12}
  th13*.msg: {optional: true, kind: script, encoding: cp932, bytecode: th13}
  th14*.msg: {optional: true, kind: script, encoding: cp932, bytecode: th14}
  th15*.msg: {optional: true, kind: script, encoding: cp932, bytecode: th143}
  th16*.msg: {optional: true, kind: script, encoding: cp932, bytecode: th16}
  th17*.msg: {optional: true, kind: script, encoding: cp932, bytecode: th16}
  th18*.msg: {optional: true, kind: script, encoding: cp932, bytecode: th18}
  th19*.msg: {optional: true, kind: script, encoding: cp932, bytecode: th19}
  th20*.msg: {optional: true, kind: script, encoding: cp932, bytecode: th19}

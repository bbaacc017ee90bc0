title: "Touhou 4: Lotus Land Story"
checked: false
include: touhou/miko-cfg
files:
  東方幻想.郷:
    kind: archive
    format: pc98-b
  幻想郷ED.DAT:
    optional: true
    kind: archive
    format: pc98-b

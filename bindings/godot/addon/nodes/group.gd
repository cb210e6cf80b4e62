@tool
@icon("../icons/group.svg")
class_name KerfGroup3D
extends KerfBrush3D
## Combines its children into one shape, as a [CSGCombiner3D] does.
##
## A child that subtracts cuts only its siblings in the group. Faces that are flush within a group
## stay exactly flush, however the group is turned.


func _make_shape() -> _Shape:
	return _Shape.new()

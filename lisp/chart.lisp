;;;; A compact store for CCGlab's chart.
;;;;
;;;; CCGlab keeps each derivation as several hash tables and lists, about 2 kB, and finds it by
;;;; hashing its coordinates. Here it is one ITEM of 48 bytes. The accessors at the end of this file
;;;; take the place of CCGlab's, so its functions read and write items without knowing it. An item
;;;; stands for its own coordinates, its own solution table and its own logical form.

(in-package :bridge)

(defstruct state
  "All that CCGlab's rules look at in a constituent. Equal states are one object."
  (id 0 :type fixnum) category tag lexical wants-singleton
  ;; By the id of the state on the right: the origins of what the two combine to.
  (combinations (make-hash-table) :type hash-table))

(defstruct origin
  "An entry or a rule's result. TERM is its logical form, with :left and :right for the children's."
  (state nil :type state) index key term
  ;; By the meanings of the children: the meaning of the whole. Origins with one TERM share it.
  meanings)

(declaim (inline make-item chart-item))
(defstruct (item (:constructor make-item (origin)))
  "LEFT and RIGHT are both the item itself for an entry, and both the input for a unary rule."
  (origin nil :type origin) param (left nil :type (or null item)) (right nil :type (or null item)) meaning)

(defstruct cell
  (items (vector nil) :type simple-vector)
  (count 0 :type fixnum))

(declaim (sb-ext:freeze-type state origin item cell)
         (type (simple-array t (* *)) *cells*)
         (type fixnum *room*))

(defconstant +bytes-per-item+ 320
  "An item, the lists that sort and tally it, and the collector's room to copy them.")

(sb-ext:defglobal *cells* (make-array '(0 0)))
(sb-ext:defglobal *room* 0)

(defun chart-capacity ()
  (floor (sb-ext:dynamic-space-size) +bytes-per-item+))

(defun clear-chart (length)
  (setf *cells* (make-array (list (1+ length) (1+ length)))
        *room* (chart-capacity))
  (dotimes (index (array-total-size *cells*))
    (setf (row-major-aref *cells* index) (make-cell))))

(defun chart-at (length start number)
  "Item NUMBER of a span, or NIL. All three count from 1."
  (declare (fixnum length start number))
  (let ((cell (aref *cells* length start)))
    (and (<= number (cell-count cell)) (svref (cell-items cell) (1- number)))))

(defun chart-item (place)
  (if (listp place) (chart-at (first place) (second place) (third place)) place))

(defun take-room (items)
  "Refuse in good time: SBCL cannot recover from a heap that fills during a collection."
  (declare (fixnum items))
  (when (minusp (decf *room* items))
    (past-limit :size "it needs room for more than ~:D derivations" (chart-capacity))))

(defun add-item (item length start)
  (take-room 1)
  (let* ((cell (aref *cells* length start))
         (count (cell-count cell)))
    (when (= count (length (cell-items cell)))
      (setf (cell-items cell) (replace (make-array (* 2 count)) (cell-items cell))))
    (setf (svref (cell-items cell) count) item
          (cell-count cell) (1+ count))))

(defun item-length (item)
  (let ((left (item-left item)) (right (item-right item)))
    (cond ((eq left item) 1)
          ((eq left right) (item-length left))
          (t (+ (item-length left) (item-length right))))))

;;; Interning

(defvar *states* (make-hash-table :test 'equal))
(defvar *meanings-by-term* (make-hash-table :test 'equal))

(defun table-text (value)
  "A string that is the same for equal category tables."
  (with-output-to-string (text)
    (labels ((show (part)
               (cond ((hash-table-p part)
                      (write-char #\( text)
                      (maphash (lambda (key value) (show key) (show value)) part)
                      (write-char #\) text))
                     ((listp part) (write-char #\[ text) (mapc #'show part) (write-char #\] text))
                     (t (write-string (symbol-name part) text) (write-char #\Space text)))))
      (show value))))

(defun intern-state (category tag lexical)
  (let ((key (table-text (list category tag lexical)))
        (argument (gethash 'lab::arg category)))
    (or (gethash key *states*)
        (setf (gethash key *states*)
              (make-state :id (hash-table-count *states*) :category category :tag tag :lexical lexical
                          :wants-singleton (and argument (gethash 'lab::bconst argument)))))))

(defun solution-origin (solution lexical)
  "What the hash table SOLUTION, made by CCGlab, says of a derivation."
  (let ((term (subst-if :left #'item-p (gethash 'lab::sem solution))))
    (make-origin :state (intern-state (gethash 'lab::syn solution) (gethash 'lab::tag solution) lexical)
                 :index (gethash 'lab::index solution)
                 :key (gethash 'lab::key solution)
                 :term term
                 :meanings (unless (gethash 'lab::phon solution)
                             (or (gethash term *meanings-by-term*)
                                 (setf (gethash term *meanings-by-term*) (make-hash-table)))))))

(defun (setf chart-at) (fields length start number)
  "Store FIELDS, CCGlab's list of LEFT, RIGHT, SOLUTION and LEX. NUMBER is always the next one."
  (declare (ignore number))
  (flet ((field (name) (second (assoc name fields))))
    (declare (inline field))
    (let* ((solution (field 'lab::solution))
           (item (if (item-p solution) solution (make-item (solution-origin solution (field 'lab::lex))))))
      (unless (eq item solution)
        (setf (item-param item) (gethash 'lab::param solution)))
      (add-item item length start)
      (setf (item-left item) (chart-item (field 'lab::left))
            (item-right item) (chart-item (field 'lab::right)))
      fields)))

;;; The accessors that CCGlab is loaded over

(defun table-value (key table)
  (if (item-p table)
      (let ((origin (item-origin table)))
        (ecase key
          (lab::param (item-param table))
          (lab::key (origin-key origin))
          (lab::sem table)
          (lab::lex (state-lexical (origin-state origin)))
          (lab::syn (state-category (origin-state origin)))
          (lab::index (origin-index origin))))
      (values (gethash key table))))

(defun (setf table-value) (value key table)
  (if (item-p table)
      (ecase key (lab::param (setf (item-param table) value)))
      (setf (gethash key table) value)))

(defmacro lab::gethash (key table)
  (cond ((not (eq table 'lab::*cky-hashtable*)) `(table-value ,key ,table))
        ((and (consp key) (eq (first key) 'list)) `(chart-at ,@(rest key)))
        (t `(chart-item ,key))))

(defmacro lab::nv-list-val (key fields)
  (case (and (consp key) (second key))
    (lab::solution fields)
    (lab::left `(item-left ,fields))
    (lab::right `(item-right ,fields))
    (t `(listed-value ,key ,fields))))

(defun listed-value (key fields)
  (if (item-p fields) (table-value key fields) (second (assoc key fields))))

(defmacro lab::cky-sem (place)
  `(lab::gethash ,place lab::*cky-hashtable*))

(defmacro lab::cell-len (place)
  `(let ((place ,place))
     (if (listp place) (first place) (item-length place))))
